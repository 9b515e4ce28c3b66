"""Sliders, numbers and scales."""

import pytest

from .harness import RADIOS, STAY, form

SLIDER = '<label><b>How rude?</b> <input type="range" name="rude" max="10" value="5"></label>'
FIELDS = f"""{SLIDER}
<input type="number" name="count" data-ct-answer> <input type="number" name="age">
<input type="range" name="volume" data-ct-ignore>
<fieldset data-ct-kind="rating">{RADIOS}<input type="number" name="price"><input name="comment">
<select name="stars"><option value="">Choose<option>1<option>2</select></fieldset>"""


def test_sliders_marked_numbers_and_marked_scales_are_ratings(job, page, mouse):
    job.open(page, form(fields=FIELDS) + STAY)
    typed = {"rude": "8", "count": "0", "age": "44", "volume": "3", "price": "2.0", "comment": "Hi"}
    for name, value in typed.items():
        page.fill(f"[name={name}]", value)
    page.select_option("select", "2")
    mouse.answer()
    rows = job.answers(page, 5)
    expected = {"rude": "8", "count": "0", "label": "yes", "price": "2.0", "stars": "2"}
    assert {row.question: row.label for row in rows} == expected
    assert {(row.kind, row.changes) for row in rows} == {("rating", 0)}


def test_a_slider_that_was_never_touched_is_no_answer(job, page, mouse):
    job.open(page, form(fields=SLIDER + RADIOS) + STAY)
    page.click("b")  # which gives the slider the focus
    page.keyboard.press("Tab")
    mouse.answer()
    assert job.answer(page).question == "label"


@pytest.mark.parametrize("hand", ["mouse", "finger", "firefox_mouse"], indirect=True)
def test_a_slider_that_is_touched_where_it_stands_is_an_answer(job, hand):
    job.open(hand.page, form(fields=SLIDER) + STAY)
    hand.pick("[type=range]")
    hand.pick(".submit")
    assert job.answer(hand.page).label == "5"


def test_moving_a_slider_by_keys_is_no_change_of_mind(job, page, keys):
    job.open(page, form(fields=SLIDER) + STAY)
    for _ in range(3):
        page.press("[type=range]", "ArrowRight")
    keys.pick(".submit")
    row = job.answer(page)
    assert (row.label, row.changes) == ("8", 0)


def test_a_slider_that_the_server_draws_again_keeps_its_answer(job, page, mouse):
    job.open(page, form(fields=SLIDER + RADIOS) + STAY)
    page.fill("[type=range]", "8")
    mouse.answer("yes")
    job.open(page, form(fields=SLIDER.replace('"5"', '"8"') + RADIOS) + STAY)
    mouse.answer("no")
    assert {row.question: row.label for row in job.answers(page, 2)} == {"rude": "8", "label": "no"}


def test_the_api_takes_ratings(job, page):
    job.open(page, "")
    page.evaluate("""() => {
      crowdtell.submit("a", {rating: 0});
      crowdtell.submit("b", {mood: {rating: "Agree"}, rating: "PG"});
    }""")
    assert [(row.question, row.kind, row.label) for row in job.answers(page, 3)] == [
        ("label", "rating", "0"),
        ("mood", "rating", "Agree"),
        ("rating", "single", "PG"),
    ]
