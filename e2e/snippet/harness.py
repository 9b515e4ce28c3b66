"""A requester's site, and a relay on another origin that stands before a real collector."""

import json
import re
import subprocess
import threading
import time
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.error import HTTPError
from urllib.parse import urlsplit
from urllib.request import ProxyHandler, build_opener

import pytest
from playwright.sync_api import Error as BrowserError

ROOT = Path(__file__).parents[2]
NODE_MODULES = ROOT / "node_modules"
needs_node = pytest.mark.skipif(not NODE_MODULES.exists(), reason="needs Node and `npm ci`")

TEXT = "The soup was cold, and so was the waiter."
RADIOS = """<label><input type="radio" name="label" value="yes"> Yes</label>
<label><input type="radio" name="label" value="no"> No</label>"""
STAY = "<script>addEventListener('submit', (event) => event.preventDefault())</script>"


def form(task="t1", content=f"<p data-ct-reveal>{TEXT}</p>", fields=RADIOS, attributes=""):
    return (
        f'<form data-ct-task="{task}" action="/done" {attributes}>{content}{fields}'
        '<button class="submit">Submit</button></form>'
    )


def needs_packages(*names):
    installed = all((NODE_MODULES / name).exists() for name in names)
    return pytest.mark.skipif(not installed, reason="needs Node and `npm ci`")


def bundled(jsx):
    esbuild = [NODE_MODULES / ".bin/esbuild", "--bundle", "--loader=jsx", "--jsx=automatic"]
    return subprocess.run(esbuild, input=jsx, text=True, capture_output=True, cwd=ROOT).stdout


def recipe(containing):
    manual = (ROOT / "docs/platforms.md").read_text(encoding="utf-8")
    [code] = [c for c in re.findall(r"```(?:js|html)\n(.*?)```", manual, re.S) if containing in c]
    return code


def until(condition, pause=time.sleep, seconds=60):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "the condition never held"
        pause(0.03)
    return result


@contextmanager
def serving(respond):
    """Serve `respond(request, body) -> (status, headers, body)`; None cuts the connection."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            reply = respond(self, self.rfile.read(int(self.headers["Content-Length"] or 0)))
            if reply:
                status, headers, body = reply
                with suppress(ConnectionError):
                    self.send_response(status)
                    for name, value in (headers | {"Content-Length": len(body)}).items():
                        self.send_header(name, value)
                    self.end_headers()
                    self.wfile.write(body)

        do_POST = do_OPTIONS = do_GET

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        yield server.server_port
        server.shutdown()


class Job:
    """One project, the pages that use it, and all that they sent."""

    def __init__(self, store, project, collector_url):
        self.store, self.project, self.collector_url = store, project, collector_url
        self.pages = {"/done": ({}, "<p>Thank you.</p>")}
        self.form_posts = []
        self.requests = []
        self.rejected = []
        # Gives None, a status to answer with, "unreachable", or "no reply" after storing.
        self.fault = lambda body: None
        self.site = self.relay = ""

    def tag(self, attributes="", script="crowdtell.js"):
        return (
            f'<script src="{self.relay}/{script}" data-project="{self.project.key}" '
            f"{attributes} defer></script>"
        )

    def publish(self, body, attributes="", *, head=None, path="/", headers=None):
        self.pages[path] = (
            headers or {},
            '<!doctype html><html lang="en"><meta charset="utf-8"><title>Task</title>'
            '<meta name="viewport" content="width=device-width">'
            f"{self.tag(attributes) if head is None else head}<body>{body}</body></html>",
        )
        return self.site + path

    def open(self, page, body, attributes="", *, query="?worker=ann", **options):
        page.goto(self.publish(body, attributes, **options) + query)

    def rows(self):
        return list(self.store.answers(self.project))

    def wait_for(self, page, condition):
        """The answers table, once it has rows and they meet the condition."""
        pause = (lambda seconds: page.wait_for_timeout(seconds * 1000)) if page else time.sleep
        try:
            return until(lambda: (rows := self.rows()) and condition(rows) and rows, pause)
        except AssertionError as error:
            error.add_note(f"The page sent: {self.events()}")
            raise

    def answers(self, page, count=1):
        """The answers table, once it has `count` rows and no batch is still on its way."""
        with suppress(BrowserError):  # a page that is navigating sends without being asked
            page.evaluate("window.crowdtell?.flush(30000)")
        rows = self.wait_for(
            page, lambda rows: len(rows) >= count and not any(row.lost_events for row in rows)
        )
        assert len(rows) == count
        return rows

    def answer(self, page):
        return self.answers(page)[0]

    def events(self, page=None):
        if page:
            page.evaluate("window.crowdtell?.flush(30000)")
        return [event for _, body in self.requests for event in json.loads(body)["events"]]

    def serve_site(self, request, body):
        path = urlsplit(request.path).path
        if body:
            self.form_posts.append(body.decode())
        if path.startswith("/node_modules/"):
            kind = "text/css" if path.endswith(".css") else "text/javascript"
            return 200, {"Content-Type": kind}, (ROOT / path[1:]).read_bytes()
        headers, text = self.pages.get(path, ({}, ""))
        return 200, {"Content-Type": "text/html; charset=utf-8"} | headers, text.encode()

    def serve_relay(self, request, body):
        fault = None
        if request.command != "GET":
            self.requests.append((request.headers, body))
            fault = self.fault(body)
        if fault == "unreachable":
            return None
        if isinstance(fault, int):
            return fault, {"Access-Control-Allow-Origin": "*"}, b"{}"
        url = self.collector_url + request.path.removeprefix("/prefix")
        try:
            reply = build_opener(ProxyHandler({})).open(url, body or None)
        except HTTPError as refusal:
            reply = refusal
        with reply:
            content = reply.read()
        if body:
            self.rejected += json.loads(content).get("rejected", [])
        kept = ("Content-Type", "Access-Control-Allow-Origin")
        headers = {name: reply.headers[name] for name in kept if reply.headers[name]}
        return None if fault == "no reply" else (reply.status, headers, content)
