"""Slips in a page's wiring: what survives them, and how the debug panel names them."""

import pytest

from .harness import RADIOS, ROOT, STAY, form, needs_packages, until


@needs_packages("jquery")
@pytest.mark.parametrize("origin", ["another", "the page's"])
def test_a_tag_that_jquery_inserts_keeps_its_attributes(job, page, origin):
    job.open(page, f"<main></main>{STAY}", head="")
    page.add_script_tag(url="/node_modules/jquery/dist/jquery.js")
    tag = job.tag(f'data-variants="toggle" data-collector="{job.relay}"')
    if origin == "the page's":
        job.pages["/crowdtell.js"] = ({}, (ROOT / "sdk_js/dist/crowdtell.js").read_text())
        tag = tag.replace(f"{job.relay}/", "/")
    page.evaluate("(html) => void $('main').html(html)", tag + form())
    page.get_by_role("button", name="Show", exact=True).click()
    page.check("[value=yes]")
    page.click(".submit")
    assert job.answer(page).variant == "toggle"


@pytest.mark.parametrize("slip", ['data-project="typo"', 'data-project=""', ""])
def test_events_wait_until_a_wrong_or_missing_key_is_mended(job, page, mouse, slip):
    tag = job.tag().replace(f'data-project="{job.project.key}"', slip)
    for task in ("t1", "t2"):
        job.open(page, form(task) + STAY, head=tag, path=f"/{task}")
        mouse.view()
        mouse.answer()
        assert not page.evaluate("crowdtell.flush(300)")
    job.open(page, "", path="/another-study")
    assert page.evaluate("crowdtell.flush(30000)")
    assert job.rows() == []
    job.open(page, "", path="/t2")
    assert [(row.task, row.views) for row in job.answers(page, 2)] == [("t1", 1), ("t2", 1)]


def test_a_page_that_moves_to_another_project_leaves_the_first_its_events(job, page, mouse):
    job.fault = lambda _: 503
    job.open(page, form() + STAY)
    mouse.answer()
    other = job.store.projects.create(f"after-{job.project.name}")
    job.open(page, "", head=job.tag().replace(job.project.key, other.key))
    job.fault = lambda _: None
    assert job.answer(page).label == "yes"
    assert list(job.store.answers(other)) == []


def problems(job, page, body):
    job.open(page, body, head=job.tag(script="crowdtell-debug.js"))
    return " ".join(page.get_by_label("crowdtell debug").locator("li").all_inner_texts())


def named(*names, kind="radio"):
    return "".join(f'<input type="{kind}" name="{name}" value="a">' for name in names)


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (form("${task_id}"), "never filled in"),
        (form("undefined"), "never filled in"),
        (form("tweet-{{ id }}"), "never filled in"),
        (form(fields=named("topic1", "topic2", kind="checkbox")), '"topic1" and "topic2"'),
        (
            form("a", fields=named("m1", "t1")) + form("b", fields=named("m2", "t2")),
            '"m1" and "m2"',
        ),
        (form(fields=named("mood_17", "topic_17")), '"mood_17" changes'),
        (form(fields=named("age", kind="number")), '"age" is not recorded'),
        (form(attributes='data-ct-kind="scale"'), 'only be "rating"'),
    ],
)
def test_the_debug_panel_names_a_slip(job, page, body, cause):
    assert cause in problems(job, page, body)


@pytest.mark.parametrize(
    "body",
    [
        form("a", fields=named("q1")) + form("annulled", fields=named("q2")),
        form("a", fields=named("q1", "q2")) + form("b", fields=named("q1", "q2")),
    ],
    ids=["one question each", "the same two"],
)
def test_the_debug_panel_passes_numbered_names_that_split_nothing(job, page, body):
    assert problems(job, page, body) == ""


def test_on_a_phone_the_debug_panel_covers_nothing(job, finger):
    at_foot = form(fields=f"{RADIOS}<div style='height:540px'></div>")
    job.open(finger.page, at_foot + STAY, head=job.tag(script="crowdtell-debug.js"))
    for opened in (False, True):
        if opened:
            finger.page.tap("summary")
        finger.view()
        finger.answer("no" if opened else "yes")
    until(lambda: [event["type"] for event in job.events(finger.page)].count("submit") == 2)
