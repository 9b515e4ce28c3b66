"""The report in Chromium: opening it, and the wait after each thing that a reader does.

    python benchmarks/speed/report.py

The crowds are simulated. Times are by the wall clock, until the next frame is drawn.
"""

from tempfile import TemporaryDirectory

from playwright.sync_api import sync_playwright

from crowdtell.estimators import analyze
from crowdtell.outputs.results import write_results
from crowdtell.simulator import simulate
from crowdtell.simulator.browser import launch_chromium

DRAWN = "await new Promise((done) => requestAnimationFrame(() => setTimeout(done)))"
FIND = "find.value = 'w1'; find.dispatchEvent(new Event('input', {bubbles: true}))"
ACTIONS = {
    "sort": "document.querySelector('[data-sort=accuracy]').click()",
    "open a worker": "document.querySelector('.workers > tbody:not([hidden]) button').click()",
    "show all": "document.querySelector('#workers .workers ~ button')?.click()",
    "find": f"const find = document.querySelector('#find'); {FIND}",
}

if __name__ == "__main__":
    with sync_playwright() as playwright, TemporaryDirectory() as folder:
        browser = launch_chromium(playwright)
        for answers in (5_000, 1_000_000):
            crowd = simulate(tasks=answers // 5, workers=answers // 100)
            page = browser.new_page()
            page.goto(write_results(analyze(crowd.answers), folder).as_uri())
            times = {"open": page.evaluate(f"async () => {{ {DRAWN}; return performance.now() }}")}
            for name, action in ACTIONS.items():
                times[name] = page.evaluate(
                    f"async () => {{ const start = performance.now(); {action}; {DRAWN}; "
                    "return performance.now() - start }"
                )
            print(f"{answers:9,} answers:", ", ".join(f"{n} {t:.0f} ms" for n, t in times.items()))
