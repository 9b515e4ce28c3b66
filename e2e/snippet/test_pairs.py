"""Comparisons on a page of one's own."""

import pytest

from .harness import STAY

PAIR = """<form data-ct-task="t1">
<div data-ct-side="old"><p data-ct-reveal>One answer</p></div>
<div data-ct-side="new"><p data-ct-reveal>Another answer</p></div>
<fieldset data-ct-kind="pair">
<input type="radio" name="label" value="old"> <input type="radio" name="label" value="right">
<input type="radio" name="label" value="tie"></fieldset>
<button class="submit">Submit</button></form>"""


@pytest.mark.parametrize(
    ("seen", "value", "label", "views"),
    [
        (["old", "new", "old"], "right", "new", 1),
        (["old", "old"], "old", "old", 0),
        ([], "tie", "tie", 0),
    ],
)
def test_markup_gives_the_sides_the_label_and_whether_both_were_seen(
    job, page, seen, value, label, views
):
    job.open(page, PAIR + STAY)
    for side in seen:
        page.hover(f"[data-ct-side={side}] button")
        page.mouse.down()
        assert page.locator("[data-ct-reveal]:visible").count() == 1
        assert page.is_visible(f"[data-ct-side={side}] p")
        page.mouse.up()
    page.check(f"[value={value}]")
    page.click(".submit")
    row = job.answer(page)
    assert (row.kind, row.left, row.right, row.label) == ("pair", "old", "new", label)
    assert (row.views, row.changes, row.chars) == (views, 0, 25)


def test_the_api_takes_a_pair_alone_or_among_other_answers(job, page):
    job.open(page, "")
    page.evaluate("""() => {
      crowdtell.submit("t1", { left: 0, right: 7, winner: 0 });
      crowdtell.submit("t2", { best: { left: "a", right: "b", winner: "right" }, sure: "yes" });
    }""")
    found = {(row.kind, row.left, row.right, row.label) for row in job.answers(page, 3)}
    assert found == {
        ("pair", "0", "7", "0"),
        ("pair", "a", "b", "b"),
        ("single", None, None, "yes"),
    }
