"""The snippet's size, the bytes that it sends for an answer, and the time spent in its handlers.

    python benchmarks/snippet.py

Needs Chromium. A usual answer is one view, one choice and a submit, by a Prolific worker.
"""

import gzip
import tempfile
import threading
from collections import defaultdict
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from importlib.resources import files
from pathlib import Path

import numpy as np
from playwright.sync_api import Page, sync_playwright

from crowdtell.collector import Store
from crowdtell.sdk_js import embed_markup
from crowdtell.server import running
from crowdtell.simulator.browser import launch_chromium

ANSWERS = 200
WORKER = "?PROLIFIC_PID=5f8a1c2d3e4b5a6978c0d1e2"
FORM = """<form data-ct-task="tweet-{:05}"><p data-ct-reveal>The soup was cold again.</p>
<input type="radio" name="label" value="yes"><input type="radio" name="label" value="no">
<button class="submit">Submit</button></form>"""
# Times every callback that is registered after it, which leaves out only the page's own.
STOPWATCH = """<script>
onsubmit = (event) => {
  event.preventDefault();
  if (document.forms.length === 1) event.target.replaceWith(next(event.target));
};
function next(form) {
  const id = Number(form.dataset.ctTask.slice(6)) + 1;
  const html = FORM.replace("{:05}", String(id).padStart(5, "0"));
  return document.createRange().createContextualFragment(html);
}
const [spent, sent, post, listen, later] = [[], [], fetch, addEventListener, setTimeout];
const timed = (callback, name) => (...args) => {
  const start = performance.now();
  callback(...args);
  spent.push([name, performance.now() - start]);
};
EventTarget.prototype.addEventListener = function (type, callback, options) {
  listen.call(this, type, timed(callback, type), options);
};
setTimeout = (callback, ...rest) => later(timed(callback, "(timer: store and send)"), ...rest);
for (const name of ["MutationObserver", "IntersectionObserver"]) {
  window[name] = class extends window[name] {
    constructor(callback) { super(timed(callback, name)) }
  };
}
fetch = (url, options) => (sent.push(options.body.length), post(url, options));
</script>""".replace("FORM", f"`{FORM}`")


class Site(BaseHTTPRequestHandler):
    head = ""

    def do_GET(self) -> None:
        tasks = int(self.path[1:].partition("?")[0]) if "?" in self.path else 0
        self.send_response(200)
        self.send_header("Content-Type", "text/html")
        # An isolated page's clock ticks in 5 microseconds instead of 100.
        self.send_header("Cross-Origin-Opener-Policy", "same-origin")
        self.send_header("Cross-Origin-Embedder-Policy", "require-corp")
        self.end_headers()
        forms = "".join(map(FORM.format, range(tasks)))
        self.wfile.write(f"<!doctype html>{self.head}{STOPWATCH}{forms}".encode())

    def log_message(self, *_: object) -> None:
        pass


def work(page: Page, tasks: int) -> None:
    for number in range(ANSWERS):
        for part in ("[data-ct-button]", "[value=yes]", ".submit"):
            page.click(f"[data-ct-task=tweet-{number:05}] {part}")
    page.evaluate("crowdtell.flush(30000)")
    spent = defaultdict(list)
    for name, milliseconds in page.evaluate("spent"):
        spent[name].append(milliseconds)
    print(
        f"\n{tasks} tasks on the page: {sum(page.evaluate('sent')) / ANSWERS:.0f} bytes an answer"
    )
    print(f"{'handler (target: under 1 ms at the 99th)':42}{'calls':>6}{'median':>8}{'99th':>8}")
    spent["all"] = [milliseconds for times in spent.values() for milliseconds in times]
    for name, times in spent.items():
        if len(times) >= 100:
            print(f"{name:42}{len(times):6}{np.median(times):8.3f}{np.percentile(times, 99):8.3f}")


def main() -> None:
    size = len(gzip.compress((files("crowdtell.sdk_js") / "dist/crowdtell.js").read_bytes()))
    print(f"{size:,} bytes gzipped (target: 6,000). Target for an answer: under 1,500 bytes.")
    with tempfile.TemporaryDirectory() as folder, Store(db := Path(folder) / "db") as store:
        key = store.projects.create("benchmark").key
        site = ThreadingHTTPServer(("127.0.0.1", 0), Site)
        threading.Thread(target=site.serve_forever, daemon=True).start()
        with running(db) as collector, sync_playwright() as playwright:
            Site.head = embed_markup(collector.url, key)
            browser = launch_chromium(playwright)
            for tasks in (1, ANSWERS):
                page = browser.new_page()
                page.goto(f"http://127.0.0.1:{site.server_port}/{tasks}{WORKER}")
                work(page, tasks)
                page.close()
            browser.close()


if __name__ == "__main__":
    main()
