from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

from crowdtell.simulator.browser import launch_chromium

AXE = Path(__file__).parents[1] / "node_modules/axe-core/axe.min.js"


@pytest.fixture(scope="module")
def playwright():
    with sync_playwright() as driver:
        yield driver


@pytest.fixture(scope="module")
def chromium(playwright):
    browser = launch_chromium(playwright)
    yield browser
    browser.close()


@pytest.fixture
def page(chromium):
    context = chromium.new_context()
    yield context.new_page()
    context.close()


@pytest.fixture
def check_access():
    """Assert that axe-core finds nothing, and that nothing is wider than the window.

    Without axe-core the test still runs to its end, and only then counts as skipped.
    """

    def check(page):
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
        if AXE.exists():
            page.evaluate(AXE.read_text("utf-8") + ";0")
            result = page.evaluate("axe.run()")
            assert [(each["id"], each["nodes"][0]["html"]) for each in result["violations"]] == []
            assert result["passes"]

    yield check
    if not AXE.exists():
        pytest.skip("the accessibility rules need Node and `npm ci`")
