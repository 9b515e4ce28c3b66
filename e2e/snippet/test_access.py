"""Screen readers, and what is and is not collected."""

import json
import re

import msgspec
import pytest

from crowdtell.schema import events as ev

from .hands import BUTTON, is_shown
from .harness import RADIOS, ROOT, STAY, TEXT, form, until

STORED = "Object.keys(localStorage).length + Object.keys(sessionStorage).length"


def test_a_screen_readers_click_switches_the_content_on_and_off(job, page):
    job.open(page, form() + STAY)
    task = page.locator("form")
    assert TEXT not in task.aria_snapshot()
    page.locator(BUTTON).dispatch_event("click")
    assert TEXT in task.aria_snapshot()
    assert 'button "Hide" [expanded]' in task.aria_snapshot()
    page.locator(BUTTON).dispatch_event("blur")  # the reader moves on to the content
    assert is_shown(page)
    for selector in (BUTTON, "[value=yes]", ".submit"):
        page.locator(selector).dispatch_event("click")
        assert not is_shown(page)
    row = job.answer(page)
    assert (row.views, row.input_mode) == (1, "assistive")


@pytest.mark.parametrize(
    ("system", "pointer"),
    [("iPhone", {"width": 0}), ("Android", {"pointerType": "mouse", "pressure": 0})],
    ids=["VoiceOver", "TalkBack"],
)
def test_a_phone_screen_readers_tap_is_no_hold(job, chromium, open_page, system, pointer):
    page = open_page(chromium, user_agent=system)
    job.open(page, form())
    for kind in ("pointerdown", "pointerup", "click"):
        page.locator(BUTTON).dispatch_event(kind, pointer | {"detail": 1})
    assert is_shown(page)


def test_axe_finds_nothing_concealed_or_revealed(job, page, check_access):
    job.open(page, f"<main><h1>Task</h1>{form()}</main>")
    for _ in range(2):
        check_access(page)
        page.locator(BUTTON).dispatch_event("click")


def test_no_secret_unmarked_text_key_or_content_leaves_the_page(job, page, mouse):
    fields = f"""{RADIOS}<input name="email"><textarea name="notes"></textarea>
    <div data-ct-answer><input type="password" name="pin">
    <input name="shown" autocomplete="current-password">
    <input type="hidden" name="token" value="QQ"></div>"""
    job.open(page, form(fields=fields) + STAY, query="?worker=ann&private=QQ")
    for name in ("email", "notes", "pin", "shown"):
        page.locator(f"[name={name}]").press_sequentially("QQ")
    mouse.answer()
    assert job.answer(page).keys == 6
    sent = "".join(body.decode() + str(headers["Referer"]) for headers, body in job.requests)
    assert not re.search("Q|soup|email|notes|token", sent)
    assert page.context.cookies() == []


def test_the_privacy_page_names_every_field_of_the_format():
    text = (ROOT / "docs/privacy.md").read_text(encoding="utf-8")
    structs = [ev.Batch, ev.Page, ev.Answer, *ev.Event.__subclasses__()]
    names = {field.name for struct in structs for field in msgspec.structs.fields(struct)}
    names |= {event.__struct_config__.tag for event in ev.Event.__subclasses__()}
    assert {name for name in names if f"`{name}`" not in text} == {"v", "page", "events", "answers"}


def test_nothing_is_stored_or_sent_before_consent_or_after_it_is_withdrawn(job, page, mouse):
    job.open(page, form("before") + form("during") + form("after") + STAY, "data-consent")

    def work(task):
        with mouse.holding(f"[data-ct-task={task}] {BUTTON}"):
            assert page.locator(f"[data-ct-task={task}] p").is_visible()
        mouse.answer(within=f"[data-ct-task={task}]")
        assert page.evaluate("crowdtell.flush(30000)")

    work("before")
    assert (page.evaluate(STORED), job.requests) == (0, [])
    page.evaluate("crowdtell.consent()")
    work("during")
    page.evaluate("crowdtell.consent(false)")
    work("after")
    row = job.answer(page)
    assert (row.task, row.views, row.lost_events) == ("during", 1, 0)
    assert "before" not in json.dumps(job.events())


@pytest.mark.parametrize("miswired", [False, True])
def test_the_debug_file_shows_events_and_problems(job, page, mouse, miswired):
    tag = job.tag(script="crowdtell-debug.js")
    body, query = form() + STAY, "?worker=ann"
    if miswired:
        tag = tag.replace(job.project.key, 'typo" data-variants="hodl')
        body, query = body + form(fields='<input name="why">') + "<p data-ct-reveal>Stray</p>", ""
    job.open(page, body, head=tag, query=query)
    panel = page.get_by_label("crowdtell debug")
    if miswired:
        panel.get_by_text("6 problems").wait_for()
        problems = " ".join(panel.locator("li").all_inner_texts())
        for cause in ("answered 4", "hodl", "No worker id", "outside every", "Two tasks", '"why"'):
            assert cause in problems
    else:
        mouse.view()
        mouse.answer()
        panel.get_by_text('"kind":"single","label":"yes"').wait_for()
        assert "no problems" in panel.locator("summary").inner_text()
        until(lambda: "submit" in [event["type"] for event in job.events(page)])
        assert job.rows() == []
