"""The snippet's size, the bytes that it sends for an answer, and the time spent in its handlers.

    python benchmarks/speed/snippet.py

Needs Chromium. A usual answer is one view, one choice and a submit, by a Prolific worker.
Times are from Chromium's trace; on a busy machine, wall times include waiting for a core.
"""

import gzip
import json
import tempfile
import threading
from collections import defaultdict
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from importlib.resources import files
from pathlib import Path

import numpy as np
from playwright.sync_api import Browser, sync_playwright

from crowdtell.collector import Store
from crowdtell.sdk_js import embed_markup
from crowdtell.server import running
from crowdtell.simulator.browser import launch_chromium

ANSWERS = 200
WORKER = "?PROLIFIC_PID=5f8a1c2d3e4b5a6978c0d1e2"
FORM = """<form data-ct-task="tweet-{:05}"><p data-ct-reveal>The soup was cold again.</p>
<input type="radio" name="label" value="yes"><input type="radio" name="label" value="no">
<button class="submit">Submit</button></form>"""
PAGE_SCRIPT = """<script>
onsubmit = (event) => {
  event.preventDefault();
  if (document.forms.length > 1) return;
  const next = Number(event.target.dataset.ctTask.slice(6)) + 1;
  event.target.outerHTML = `FORM`.replace("{:05}", String(next).padStart(5, "0"));
};
</script>""".replace("FORM", FORM)


class Site(BaseHTTPRequestHandler):
    head = ""

    def do_GET(self) -> None:
        tasks = int(self.path[1:].partition("?")[0]) if "?" in self.path else 0
        self.send_response(200)
        self.send_header("Content-Type", "text/html")
        self.end_headers()
        forms = "".join(map(FORM.format, range(tasks)))
        self.wfile.write(f"<!doctype html>{self.head}{PAGE_SCRIPT}{forms}".encode())

    def log_message(self, *_: object) -> None:
        pass


def handler_times(trace: bytes) -> dict[str, list[tuple[float, float]]]:
    """Milliseconds of CPU and of wall clock in our script, summed over each event's listeners."""
    spans = [span for span in json.loads(trace)["traceEvents"] if "tdur" in span]
    totals: defaultdict[tuple[str, int], np.ndarray] = defaultdict(lambda: np.zeros(2))
    cause, start, end = "", 0, 0
    for span in sorted(spans, key=lambda span: (span["ts"], -span["dur"])):
        data = span["args"].get("data", {})
        if span["name"] in ("EventDispatch", "TimerFire"):
            cause, start = data.get("type", "timer, to store or send"), span["ts"]
            end = start + span["dur"]
        elif span["name"] == "FunctionCall" and data.get("url", "").endswith("crowdtell.js"):
            key = (cause, start) if span["ts"] < end else ("observer", span["ts"])
            totals[key] += span["tdur"] / 1000, span["dur"] / 1000
    times = defaultdict(list)
    for (cause, _), (cpu, wall) in totals.items():
        times[cause].append((cpu, wall))
    return times | {"all": [pair for pairs in times.values() for pair in pairs]}


def work(browser: Browser, url: str) -> None:
    page, sent = browser.new_page(), []
    page.on("request", lambda request: sent.append(len(request.post_data_buffer or b"")))
    page.goto(url)
    browser.start_tracing(page=page, categories=["devtools.timeline"])
    for number in range(ANSWERS):
        for part in ("[data-ct-button]", "[value=yes]", ".submit"):
            page.click(f"[data-ct-task=tweet-{number:05}] {part}")
    page.evaluate("crowdtell.flush(30000)")
    times = handler_times(browser.stop_tracing())
    page.close()
    print(f"{sum(sent) / ANSWERS:.0f} bytes an answer (target: under 1,500)")
    print(f"{'99th percentile, ms (target: under 1)':40}{'calls':>6}{'CPU':>7}{'wall':>7}")
    for cause, pairs in times.items():
        if len(pairs) >= 100:
            cpu, wall = np.percentile(pairs, 99, axis=0)
            print(f"{cause:40}{len(pairs):6}{cpu:7.2f}{wall:7.2f}")


def main() -> None:
    size = len(gzip.compress((files("crowdtell.sdk_js") / "dist/crowdtell.js").read_bytes()))
    print(f"{size:,} bytes gzipped (target: 7,000)")
    with tempfile.TemporaryDirectory() as folder, Store(db := Path(folder) / "db") as store:
        key = store.projects.create("benchmark").key
        site = ThreadingHTTPServer(("127.0.0.1", 0), Site)
        threading.Thread(target=site.serve_forever, daemon=True).start()
        with running(db) as collector, sync_playwright() as playwright:
            Site.head = embed_markup(collector.url, key)
            browser = launch_chromium(playwright)
            for tasks in (1, ANSWERS):
                print(f"\nTasks on the page: {tasks}")
                work(browser, f"http://127.0.0.1:{site.server_port}/{tasks}{WORKER}")
            browser.close()


if __name__ == "__main__":
    main()
