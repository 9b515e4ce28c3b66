"""The collector's own pages, in a real browser."""

import time

import pytest

from crowdtell.collector import Store
from crowdtell.collector.web.admin import sign_in_link
from crowdtell.server import running


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    db = tmp_path_factory.mktemp("collector") / "crowdtell.db"
    with Store(db) as store, running(db) as collector:
        yield store, collector.url


@pytest.mark.parametrize(("query", "answers"), [("?worker=ann", 3), ("", 0)])
def test_the_plain_page_gives_answers_unless_it_is_a_preview(page, served, query, answers):
    store, url = served
    project = store.projects.create(f"trial{query}", url=url, origins=["https://example.org"])
    page.goto(f"{url}/try/{project.key}{query}")
    for number in (1, 2, 3):
        page.get_by_text(f"Sample {number} of 3").wait_for()
        page.locator("[data-ct-button]").click()
        page.get_by_label("Yes").check()
        page.get_by_role("button", name="Submit").click()
    page.get_by_text("That was the last sample").wait_for()

    deadline = time.monotonic() + 60
    while sum(hasattr(e, "answers") for b in store.events(project) for e in b.events) < 3:
        assert time.monotonic() < deadline
        page.wait_for_timeout(50)
    rows = [(row.worker, row.label) for row in store.answers(project)]
    assert rows == [("ann", "yes")] * answers


def test_a_sign_in_link_signs_browsers_in_while_it_lasts(page, served):
    store, url = served
    with sign_in_link(store, url) as link:
        for _ in range(2):
            page.goto(link)
            page.wait_for_url(f"{url}/admin/**")
            assert page.request.get(f"{url}/admin/").status == 200
            page.context.clear_cookies()
            assert page.request.get(f"{url}/admin/").status == 401
            page.goto(url)
            page.get_by_label("Admin secret").wait_for()
    page.goto(link)
    page.get_by_text("the link has expired").wait_for()
