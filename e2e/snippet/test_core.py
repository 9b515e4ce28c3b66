"""What must hold in every browser and with every way of pointing."""

import csv
import json
import subprocess
import sys

import pytest

from crowdtell.sdk_js import embed_markup

from .hands import BUTTON, is_shown
from .harness import STAY, TEXT, form

POINTERS = ["mouse", "finger", "firefox_mouse"]
every_pointer = pytest.mark.parametrize("hand", POINTERS, indirect=True)
every_hand = pytest.mark.parametrize("hand", [*POINTERS, "keys", "firefox_keys"], indirect=True)

# The page's own record. `shown` is when the script that conceals the content has run.
STOPWATCH = """<script>
const seen = {down: [], up: []};
const note = (type, keep) => addEventListener(type, (e) => keep(performance.now(), e.target), true);
document.querySelector("script[data-project]").onload = () => (seen.shown = performance.now());
note("pointerdown", (t, target) => target.matches("[data-ct-button]") && seen.down.push(t));
note("pointerup", (t, target) => target.matches("[data-ct-button]") && seen.up.push(t));
note("change", (t) => (seen.chosen = t));
note("submit", (t) => (sessionStorage.seen = JSON.stringify({...seen, submitted: t})));
</script>"""


@every_pointer
def test_the_exported_row_matches_what_the_page_observed(job, hand, database, tmp_path):
    page = hand.page
    head = embed_markup(job.collector_url, job.project.key)
    job.open(page, form() + STOPWATCH, head=head, query="?PROLIFIC_PID=ann&STUDY_ID=s1")
    for milliseconds in (300, 150):
        with hand.holding():
            page.wait_for_timeout(milliseconds)
    hand.pick("[value=no]")
    page.wait_for_timeout(100)
    hand.answer("yes")
    page.wait_for_url("**/done?label=yes")
    job.answer(page)

    out = tmp_path / "answers.csv"
    export = ["export", f"--db={database}", f"--project={job.project.name}", f"--out={out}"]
    subprocess.run([sys.executable, "-m", "crowdtell", *export], check=True)
    [row] = csv.DictReader(out.read_text(encoding="utf-8-sig").splitlines())
    expected = {"task": "t1", "worker": "ann", "label": "yes", "views": "2", "changes": "1"}
    expected |= {"chars": str(len(TEXT)), "input_mode": hand.mode, "variant": "hold", "batch": "s1"}
    assert {name: row[name] for name in expected} == expected
    seen = json.loads(page.evaluate("sessionStorage.seen"))
    observed = {
        "seconds": seen["submitted"] - seen["shown"],
        "answer_seconds": seen["chosen"] - seen["shown"],
        "view_seconds": sum(seen["up"]) - sum(seen["down"]),
    }
    assert {name: float(row[name]) * 1000 for name in observed} == pytest.approx(observed, abs=50)


@every_hand
def test_content_shows_only_while_the_button_is_held(job, hand):
    job.open(hand.page, form() + STAY)
    for _ in range(2):
        assert not is_shown(hand.page)
        with hand.holding():
            assert is_shown(hand.page)
    assert not is_shown(hand.page)
    hand.answer()
    row = job.answer(hand.page)
    assert (row.views, row.changes, row.input_mode) == (2, 0, hand.mode)


@pytest.mark.parametrize("hand", ["mouse", "finger", "firefox_keys"], indirect=True)
def test_toggle_shows_until_pressed_again(job, hand):
    job.open(hand.page, form() + STAY, 'data-variants="toggle"')
    hand.pick(BUTTON)
    assert is_shown(hand.page)
    assert hand.page.inner_text(BUTTON) == "Hide"
    hand.pick(BUTTON)
    assert not is_shown(hand.page)
    hand.answer()
    row = job.answer(hand.page)
    assert (row.views, row.variant) == (1, "toggle")


@pytest.mark.parametrize("hand", [*POINTERS, "keys"], indirect=True)
def test_content_too_long_for_the_screen_stays_until_the_next_press(job, hand):
    job.open(hand.page, form(content=f"<p data-ct-reveal>{TEXT * 400}</p>") + STAY)
    hand.pick(BUTTON)
    assert is_shown(hand.page)
    hand.pick(BUTTON)
    assert not is_shown(hand.page)
    hand.answer()
    assert job.answer(hand.page).views == 1


@every_pointer
def test_an_attempt_adds_up_across_a_reload_while_the_collector_is_down(job, hand):
    job.fault = lambda _: 503
    job.open(hand.page, form())
    hand.view()
    hand.pick("[value=no]")
    hand.page.reload()
    hand.view()
    hand.answer("yes")
    hand.page.wait_for_url("**/done?*")
    job.fault = lambda _: None
    job.open(hand.page, "<p>Any later page with the script.</p>")
    row = job.answer(hand.page)
    assert (row.label, row.views, row.changes, row.repeats) == ("yes", 2, 1, 0)
