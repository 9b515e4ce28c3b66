"""Values that a form holds, and that no worker gave."""

import pytest

from .hands import BUTTON, is_shown
from .harness import RADIOS, STAY, TEXT, form

BOXES = '<label><input type="checkbox" name="tags" value="yes"> Yes</label>'
SHOW_NEXT = "document.querySelector('[hidden]').hidden = false"


@pytest.mark.parametrize("when", ["onclick", "onsubmit"])
def test_tasks_that_were_never_shown_have_no_answer(job, page, mouse, when):
    fields = BOXES + "<select name='size'><option>small<option>large</select>"
    tasks = "".join(f'<div data-ct-task="{task}" hidden>{fields}</div>' for task in "abc")
    body = f'<form>{tasks.replace(" hidden", "", 1)}<button class="submit">Next</button></form>'
    target = "document.forms[0]" if when == "onsubmit" else "document.querySelector('.submit')"
    job.open(page, f"{body}{STAY}<script>{target}.{when} = () => {{ {SHOW_NEXT} }}</script>")
    page.check("[data-ct-task=a] input")
    mouse.pick(".submit")
    assert [(r.task, r.label) for r in job.answers(page, 2)] == [("a", ["yes"]), ("a", "small")]
    mouse.pick(".submit")
    rows = job.answers(page, 4)
    assert {(r.task, r.repeats) for r in rows if r.label == []} == {("b", 0)}


def test_a_hidden_follow_up_has_no_answer_and_a_box_behind_its_label_has(job, page, mouse):
    styled = BOXES.replace("<input", "<input hidden").replace("tags", "styled")
    job.open(page, form(fields=f"{RADIOS}<div hidden>{BOXES}</div>{styled}") + STAY)
    mouse.answer("no")
    assert {r.question: r.label for r in job.answers(page, 2)} == {"label": "no", "styled": []}


SEND_LATER = "<script>onsubmit = (e) => { e.preventDefault(); e.target.submit() }</script>"


@pytest.mark.parametrize(("fields", "tick"), [(RADIOS, True), (BOXES, False)], ids=["radio", "box"])
@pytest.mark.parametrize(
    "skip",
    [
        "<button id=skip formnovalidate data-ct-ignore>Skip</button>",
        "<button id=skip formnovalidate>Skip</button>",
        f"<input id=skip type=submit data-ct-ignore>{SEND_LATER}",
        "<button id=skip type=button data-ct-ignore onclick=form.submit()>Skip</button>",
    ],
    ids=["both", "formnovalidate", "ignored, then by script", "no submit button"],
)
def test_a_skip_button_gives_no_answer(job, page, mouse, fields, tick, skip):
    job.open(page, form("skipped", fields=fields + skip))
    if tick:
        mouse.pick("[value=yes]")
    mouse.pick("#skip")
    page.wait_for_url("**/done*")
    job.open(page, form("answered", fields=fields + skip.removesuffix(SEND_LATER)) + STAY)
    mouse.answer()
    assert job.answer(page).task == "answered"


def test_a_form_whose_every_button_is_ignored_still_gives_its_answer(job, page, mouse):
    job.open(page, form().replace("<button", "<button data-ct-ignore formnovalidate") + STAY)
    mouse.answer()
    assert job.answer(page).label == "yes"


@pytest.mark.parametrize("task_is_label", [False, True])
def test_a_label_around_the_content_still_works_its_own_field(job, page, task_is_label):
    inside = f'<span data-ct-reveal>{TEXT}</span><b>Apply</b><input type="checkbox" name="a">'
    body = form(content=f"<label>{inside}</label>", fields="")
    if task_is_label:
        body = body.replace(' data-ct-task="t1"', "").replace("<label", '<label data-ct-task="t1"')
    job.open(page, body + STAY, 'data-variants="toggle"')
    page.click("b")
    assert (page.is_checked("input"), is_shown(page)) == (True, False)
    page.click(BUTTON)
    assert (page.is_checked("input"), is_shown(page)) == (True, True)
    page.click(".submit")
    assert job.answer(page).label == ["a"]
