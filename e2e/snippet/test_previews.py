"""Where a preview begins and ends."""

import pytest

from .harness import STAY, form

MARK = "Preview: not counted"
TURK = "?assignmentId=ASSIGNMENT_ID_NOT_AVAILABLE"
ACCEPTED = "?assignmentId=3X&workerId=B"


def follow(page, how, url):
    if how == "opened":
        page.goto(url)
        return page
    link = "Object.assign(document.createElement('a'), {href, target}).click()"
    target = "_blank" if how == "new tab" else ""
    with page.context.expect_page() if target else page.expect_navigation() as arrival:
        page.evaluate(f"([href, target]) => {link}", [url, target])
    page = arrival.value if target else page
    page.wait_for_function("window.crowdtell")
    return page


JOURNEYS = {
    "real work after a preview": [
        ("opened", "?worker=B&ct_preview", 0),
        ("opened", "?worker=B", 1),
    ],
    "along the site's links": [
        ("opened", "?worker=B?ct_preview=1", 0),
        ("link", "", 0),
        ("opened", "", 0),
    ],
    "with the id passed on": [("opened", "?worker=B&ct_preview", 0), ("link", "?worker=B", 0)],
    "in a new tab": [("opened", "?worker=B&ct_preview", 0), ("new tab", "", 0), ("link", "", 0)],
    "another worker's new tab": [
        ("opened", "?worker=B&ct_preview", 0),
        ("new tab", "?worker=C", 1),
    ],
    "switched off": [
        ("opened", "?worker=B&ct_preview=false", 1),
        ("link", "?ct_preview", 0),
        ("link", "?ct_preview=0", 1),
        ("new tab", "", 1),
    ],
    "a platform's preview between tasks": [
        ("opened", ACCEPTED, 1),
        ("link", TURK, 0),
        ("link", ACCEPTED, 1),
        ("link", "", 1),
    ],
}


@pytest.mark.parametrize("journey", JOURNEYS)
def test_previews_are_marked_and_stored_but_give_no_answer(job, page, journey):
    steps = JOURNEYS[journey]
    for number, (how, query, real) in enumerate(steps):
        page = follow(page, how, job.publish(form(number) + STAY, path=f"/{number}") + query)
        assert page.get_by_text(MARK).is_visible() != real
        page.check("[value=yes]")
        page.click(".submit")
        assert page.evaluate("crowdtell.flush(30000)")
    assert sorted(row.task for row in job.rows()) == [str(n) for n, s in enumerate(steps) if s[2]]
    assert len({event["task"] for event in job.events() if event["type"] == "submit"}) == len(steps)


def test_a_practice_page_is_a_preview_for_itself_alone(job, page, mouse, check_access):
    body = f"<main><h1>Task</h1>{form('practice')}</main>{STAY}"
    job.open(page, body, 'data-preview data-preview-text="Übung"')
    assert page.get_by_text("Übung").is_visible()
    check_access(page)
    mouse.answer()
    job.open(page, form("real") + STAY, query="")
    mouse.answer()
    assert job.answer(page).task == "real"
