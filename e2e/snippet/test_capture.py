"""Which fields are answers, and what is measured."""

import pytest

from .hands import BUTTON, is_shown
from .harness import RADIOS, STAY, TEXT, form, until

QUESTIONS = f"""{RADIOS}
<input type="checkbox" name="topics" value="food">
<input type="checkbox" name="topics" value="staff">
<input type="checkbox" name="flags" value="rude">
<fieldset data-ct-answer="pets"><input type="checkbox" name="cat"><input type="checkbox" name="dog">
</fieldset>
<select name="stars"><option value="">Pick one<option>1<option>007</select>
<select name="skipped"><option value="">Pick one<option>1</select>
<select name="prompt"><option>-- Pick one --<option>1</select>
<select name="plea"><option value="0">Please choose<option>1</select>
<select name="barred"><option disabled selected>Stars<option>1</select>
<select name="first"><option>Choose A<option>Choose B</select>
<select name="scale"><option>--<option>-<option>+</select>
<input type="checkbox" name="consent" required checked>
<select name="days" multiple><option>Mon<option>Tue</select>
<textarea name="why" data-ct-answer></textarea>
<input type="checkbox" name="remember" data-ct-ignore checked>"""


def test_each_kind_of_field_gives_its_answer(job, page, mouse):
    job.open(page, form(fields=QUESTIONS) + STAY)
    for selector in ("[value=food]", "[value=staff]", "[name=cat]", "[name=dog]", "[name=cat]"):
        mouse.pick(selector)
    page.select_option("[name=stars]", "007")
    page.select_option("[name=days]", ["Mon", "Tue"])
    page.fill("[name=why]", "Cold 🥣")
    mouse.answer()
    assert {r.question: (r.kind, r.label, r.changes) for r in job.answers(page, 9)} == {
        "label": ("single", "yes", 0),
        "topics": ("multi", ["food", "staff"], 0),
        "flags": ("multi", [], None),
        "pets": ("multi", ["dog"], 1),
        "stars": ("single", "007", 0),
        "first": ("single", "Choose A", None),
        "scale": ("single", "--", None),
        "days": ("multi", ["Mon", "Tue"], 0),
        "why": ("text", "Cold 🥣", 0),
    }


def test_any_field_name_works_even_one_that_hides_a_property_of_the_form(job, page, mouse):
    names = ["id", "submit", "elements", "dataset", "matches", "closest", "style", "__proto__"]
    names += ["type", "name", "length", "action", "crowdtell", "contains", "q[1] é"]
    fields = "".join(f'<input type="radio" name="{name}" value="v" checked>' for name in names)
    job.open(page, form(fields=fields) + STAY)
    mouse.view()
    mouse.pick(".submit")
    rows = job.answers(page, len(names))
    assert [(row.question, row.views) for row in rows] == [(name, 1) for name in names]


def test_named_submit_buttons_are_the_answer_where_no_single_choice_is(job, page, mouse):
    moods = "".join(f'<button name="mood" value="{v}">{v}</button>' for v in ("glad", "sad"))
    steps = "".join(f'<input type="submit" name="go" value="{v}">' for v in ("Save", "Skip"))
    flag = '<input type="checkbox" name="broken">'
    job.open(page, form("t1", fields=moods + flag) + form("t2", fields=RADIOS + steps) + STAY)
    for selector in ("[value=sad]", "[value=Save]", "[value=no]", "[value=Save]"):
        mouse.pick(selector)
    assert [(row.task, row.label, row.changes) for row in job.answers(page, 3)] == [
        ("t1", [], None),
        ("t1", "sad", 0),
        ("t2", "no", 0),
    ]


def test_a_form_that_the_parser_left_empty_in_a_table_still_gives_its_answer(job, page, mouse):
    job.open(page, f"<table>{form(content='<tr><td>')}</table>{STAY}")
    assert page.evaluate("document.forms[0].childElementCount") == 0
    mouse.answer()
    assert job.answer(page).label == "yes"


def test_a_concealed_cell_leaves_its_table_s_columns_alone(job, page, mouse):
    row = f'<tr data-ct-task="t1"><td data-ct-reveal>{TEXT}<td>{RADIOS}'
    table = f"<table><tr><th>Text<th>Answer{row}</table>"
    job.open(page, f'<form>{table}<button class="submit">Submit</button></form>{STAY}')
    lefts = page.locator("th,td").evaluate_all("(cells) => cells.map((cell) => cell.offsetLeft)")
    assert lefts[:2] == lefts[2:]
    with mouse.holding():
        assert is_shown(page)


def test_pointer_scroll_keys_and_pastes_are_counted(job, page, mouse):
    fields = f'{RADIOS}<input name="note"><div style="height:2000px"></div>'
    job.open(page, form(fields=fields) + STAY)
    mouse.pick("[name=note]")
    page.keyboard.type("abc")
    for keys in ("ControlOrMeta+a", "ControlOrMeta+c", "ControlOrMeta+v"):
        page.keyboard.press(keys)
    page.mouse.move(0, 300)
    page.mouse.move(400, 600)
    mouse.pick("[value=yes]")
    page.evaluate("new Promise((done) => { onscroll = done; scrollTo(0, 250) })")
    page.evaluate("document.forms[0].requestSubmit()")
    row = job.answer(page)
    assert (row.keys, row.pastes, row.copies, row.scroll_pixels) == (9, 1, 0, 250)
    assert 1000 < row.pointer_pixels < 2500
    assert (row.automated, row.views, row.away_seconds) == (True, 0, 0)


def test_copies_of_the_content_are_counted_and_so_are_pastes_into_an_answer(job, page, mouse):
    body = "<h1>Instructions</h1>" + form(fields='<textarea name="why" data-ct-answer></textarea>')
    job.open(page, body + STAY, 'data-variants="none"')
    for selector in ("h1", "p"):
        page.click(selector, click_count=3, position={"x": 5, "y": 5})
        page.keyboard.press("ControlOrMeta+c")
    page.press("textarea", "ControlOrMeta+v")
    mouse.pick(".submit")
    row = job.answer(page)
    assert (row.label.strip(), row.copies, row.pastes) == (TEXT, 1, 1)


@pytest.mark.parametrize("by_script", [False, True])
def test_a_page_that_nobody_touched_counts_as_automated(job, page, mouse, by_script):
    page.add_init_script("Object.defineProperty(navigator, 'webdriver', {value: false})")
    job.open(page, form() + STAY)
    if by_script:
        page.evaluate("for (const s of ['input', '.submit']) document.querySelector(s).click()")
    else:
        mouse.answer()
    assert job.answer(page).automated is by_script


@pytest.mark.parametrize("layout", ["a form each", "one form"])
def test_each_of_many_tasks_gets_the_time_that_led_up_to_its_answer(job, page, mouse, layout):
    if layout == "a form each":
        body = "".join(form(task) for task in "abc")
    else:
        radio = '<div data-ct-task="{0}"><input type="radio" name="{0}" value="yes"></div>'
        parts = map(radio.format, "abc")
        body = f'<form>{"".join(parts)}<button class="submit">Submit</button></form>'
    job.open(page, body + STAY)
    marks = [0]
    page.evaluate(
        "window.marks = []; addEventListener('click', () => marks.push(performance.now()))"
    )
    for task, pause in (("b", 100), ("a", 500), ("c", 250)):
        page.wait_for_timeout(pause)
        mouse.pick(f"[data-ct-task={task}] [value=yes]")
        if layout == "a form each" or task == "c":
            mouse.pick(".submit" if layout == "one form" else f"[data-ct-task={task}] .submit")
        marks.append(page.evaluate("marks.at(-1)") / 1000)
    seconds = {row.task: row.seconds for row in job.answers(page, 3)}
    assert 0.1 <= seconds["b"] < marks[1]
    assert seconds["a"] == pytest.approx(marks[2] - marks[1], abs=0.05)
    assert seconds["c"] == pytest.approx(marks[3] - marks[2], abs=0.05)


@pytest.mark.parametrize("arrival", ["added", "unhidden"])
def test_a_later_task_is_timed_from_when_it_appears(job, page, mouse, arrival):
    job.open(page, f"<main hidden>{form() if arrival == 'unhidden' else ''}</main>{STAY}")
    page.wait_for_timeout(400)
    appeared = page.evaluate(
        """(html) => {
          const main = document.querySelector("main");
          main.hidden = false;
          if (!main.firstChild) main.innerHTML = html;
          return performance.now();
        }""",
        form(),
    )
    assert not is_shown(page)
    until(lambda: job.events(page))
    mouse.view()
    mouse.answer()
    since = (page.evaluate("performance.now()") - appeared) / 1000
    row = job.answer(page)
    assert row.views == 1
    assert 0 < row.seconds <= since


def test_a_task_with_no_box_of_its_own_is_timed_from_the_start(job, page, mouse):
    job.open(page, form(attributes='style="display:contents"') + STAY)
    page.wait_for_timeout(300)
    mouse.answer()
    assert job.answer(page).seconds > 0.3


def test_the_api_serves_a_page_with_no_form(job, page, mouse):
    job.open(page, f'<div data-ct-task="seen"><p data-ct-reveal>{TEXT}</p></div>')
    mouse.view(BUTTON)
    page.evaluate("""() => {
      crowdtell.choose("seen", "no");
      crowdtell.choose("seen", "yes");
      crowdtell.submit("seen", "yes");
      crowdtell.show(7, 120);
      crowdtell.submit(7, {stars: 0, tags: ["a", 2], text: {text: "cut \\ud83e"}, skipped: null});
      crowdtell.choose("unshown", "x");
      crowdtell.submit("unshown", "x");
    }""")
    rows = job.answers(page, 5)
    assert [(r.task, r.question, r.label, r.views, r.chars) for r in rows] == [
        ("seen", "label", "yes", 1, len(TEXT)),
        ("7", "stars", "0", None, 120),
        ("7", "tags", ["a", "2"], None, 120),
        ("7", "text", "cut ?", None, 120),
        ("unshown", "label", "x", None, None),
    ]
    assert rows[0].changes == 1
    assert [row.seconds is None for row in rows] == [False] * 4 + [True]
