"""A hosted job as docs/deployment.md sets it up: nginx, HTTPS, a prefix and two collectors."""

import re
from contextlib import ExitStack
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from crowdtell.collector import Store
from crowdtell.server import running
from crowdtell.simulator.browser import launch_chromium

from ..collector.servers import nginx
from .helpers import host_job

DEPLOYMENT = Path(__file__).parents[2] / "docs" / "deployment.md"


@pytest.fixture
def site(postgres):
    """The store, the public address, and the collectors, which take requests in turn."""
    db = postgres.new_database()
    location = re.search(r"location /crowd/ {.*?}", DEPLOYMENT.read_text("utf-8"), re.DOTALL)[0]
    with ExitStack() as stack:
        store = stack.enter_context(Store(db))
        collectors = [stack.enter_context(running(db)) for _ in range(2)]
        servers = "".join(f"server {each.url.removeprefix('http://')};" for each in collectors)
        location = location.replace("127.0.0.1:8000", "collectors")
        proxy = nginx(location, https=True, upstream=f"upstream collectors {{ {servers} }}")
        yield store, f"{stack.enter_context(proxy)}/crowd", collectors


@pytest.fixture
def new_page():
    """Pages of separate browsers. None may fail a request."""
    failed = []

    def note(reply):
        if reply.status >= 400:
            failed.append((reply.status, reply.url))

    def make():
        page = chromium.new_page(ignore_https_errors=True)
        page.on("response", note)
        return page

    with sync_playwright() as driver, launch_chromium(driver) as chromium:
        yield make
    assert failed == []


def do_task(page):
    page.locator("[data-ct-button]").click(delay=600)
    page.get_by_role("radio").first.check()
    with page.expect_navigation():
        page.get_by_role("button", name="Submit").click()


def test_a_job_runs_and_is_steered_through_the_proxy(site, new_page):
    store, url, collectors = site
    project = host_job(store, 2, answers_per_task=2)
    requester = new_page()
    requester.goto(f"{url}/admin/{project.key}/log")
    requester.get_by_label("Admin secret").fill(collectors[0].admin_secret)
    requester.get_by_role("button", name="Sign in").click()
    expect(requester).to_have_url(f"{url}/admin/{project.key}/log")
    (cookie,) = requester.context.cookies()
    assert (cookie["secure"], cookie["path"]) == (True, "/crowd/admin")
    requester.get_by_role("link", name="Overview").click()
    link = f"{url}/work/{project.key}"
    expect(requester.get_by_text(link)).to_be_visible()

    workers = {name: new_page() for name in ("ann", "bob")}
    for name, page in workers.items():
        page.goto(f"{link}?worker={name}")
    for page in [*workers.values()] * 2:
        do_task(page)
    for page in workers.values():
        expect(page.get_by_text("completion code").first).to_be_visible()
    expect(requester.get_by_role("link", name="bob")).to_be_visible(timeout=60_000)  # the refit
    rows = sorted((row.worker, row.task, row.views) for row in store.answers(project))
    assert rows == [(name, task, 1) for name in workers for task in ("t1", "t2")]

    requester.get_by_label("Update live").uncheck()
    requester.wait_for_load_state("networkidle")
    collectors[1].process.kill()  # the other carries on alone
    collectors[1].process.wait()
    requester.get_by_role("button", name="Pause the job").click()
    expect(requester.get_by_role("button", name="Resume the job")).to_be_visible()
    with requester.expect_download(timeout=60_000) as download:
        requester.get_by_role("link", name="labels.csv").click()
    assert Path(download.value.path()).read_text().count("yes") == 2
    requester.get_by_role("button", name="Sign out").click()
    expect(requester).to_have_url(f"{url}/sign-in")
