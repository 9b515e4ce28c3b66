import re
import wave

import pandas as pd
import pytest
from playwright.sync_api import expect

expect.set_options(timeout=60_000)
PHONE = {"width": 390, "height": 800}
SPOKEN = {"a": "The cat sat on the mat.", "b": "Rain is coming from the west."}
SLIPS = {"ann": ("cat", "hat"), "bob": ("mat", "map"), "cat": ("west", "vest")}


@pytest.fixture
def download(page, collector):
    def run(job, name):
        page.goto(f"{job.link.replace('/work/', '/admin/')}/")
        page.get_by_label("Admin secret").fill(collector.admin_secret)
        page.get_by_role("button", name="Sign in").click()
        with page.expect_download(timeout=120_000) as file:
            page.get_by_role("link", name=name, exact=True).click()
        return pd.read_csv(file.value.path(), index_col=0)

    return run


@pytest.fixture
def clips(tmp_path):
    for name in SPOKEN:
        with wave.open(str(tmp_path / f"{name}.wav"), "wb") as clip:
            clip.setparams((1, 2, 8000, 0, "NONE", ""))
            clip.writeframes(bytes(16_000 * 60))


def at_task(page, done):
    expect(page.get_by_text(f"{done} done")).to_be_visible()
    expect(page.locator("[data-ct-button]").first).to_be_focused()


def test_a_list_goes_from_an_items_file_to_a_downloaded_ranking(
    page, create, db, collector, download
):
    items = "name,text\n" + "".join(f"i{n},Worth {n}\n" for n in range(4))
    job = create(db, collector.url, 'kind = "pair"\nbudget = 12', items=items)
    for worker in ("ann", "bob"):
        page.goto(f"{job.link}?worker={worker}")
        for done in range(6):
            at_task(page, done)
            page.keyboard.type("  ")
            first, second = page.locator("[data-ct-reveal]:visible").all_inner_texts()
            page.keyboard.type("1" if first > second else "2")
            page.keyboard.press("Enter")
        expect(page.get_by_text("6 tasks")).to_be_visible()
    assert {(row.views, row.input_mode) for row in job.answers()} == {(1, "keyboard")}
    assert list(download(job, "ranking.csv").index) == ["i3", "i2", "i1", "i0"]


@pytest.mark.parametrize("variant", ["toggle", "hold"])
def test_a_choice_after_seeing_one_side_is_known(
    page, create, db, collector, check_access, variant
):
    items = "prompt,model_a,model_b,text_a,text_b\n" + "Why?,old,new,By old,By new\n" * 2
    toml = 'kind = "pair"\ncontent_on_press = true'
    job = create(db, collector.url, toml, f"--variants={variant}", items=items)
    page.goto(f"{job.link}?worker=ann")
    sides, firsts = page.locator("[data-ct-reveal]"), []
    for done, looks in enumerate([2, 1]):
        at_task(page, done)
        for side in sides.all()[:looks]:
            page.keyboard.down(" ")
            expect(side.get_by_text(re.compile("By"))).to_be_visible()
            page.keyboard.up(" ")
        firsts.append(sides.first.text_content().removeprefix("By "))
        check_access(page)
        left, right = (side.bounding_box() for side in sides.all())
        assert (left["y"] == right["y"]) != (left["x"] == right["x"]) == bool(done)
        page.get_by_role("radio", name="First").check()
        page.get_by_role("button", name="Submit").click()
        page.set_viewport_size(PHONE)
    expect(page.get_by_text("2 tasks")).to_be_visible()
    found = [(row.left, row.label, row.views) for row in job.answers()]
    assert found == [(firsts[0], firsts[0], 1), (firsts[1], firsts[1], 0)]


def test_audio_goes_from_an_items_file_to_downloaded_transcripts(
    page, create, db, collector, clips, download, check_access
):
    job = create(db, collector.url, 'kind = "text"', items="task,audio\na,a.wav\nb,b.wav\n")
    for worker, slip in SLIPS.items():
        page.goto(f"{job.link}?worker={worker}")
        for done, text in enumerate(SPOKEN.values()):
            at_task(page, done)
            page.keyboard.press(" ")
            expect(page.locator("audio")).to_have_js_property("paused", False)
            page.keyboard.type(text.replace(*slip))
            expect(page.locator("audio")).to_be_visible()
            if (worker, done) == ("ann", 0):
                check_access(page)
            page.keyboard.press("Control+Enter")
        expect(page.get_by_text("2 tasks")).to_be_visible()
    assert {(row.kind, row.views) for row in job.answers()} == {("text", 1)}
    assert download(job, "labels.csv")["label"].to_dict() == SPOKEN


def test_a_comment_takes_every_key_and_a_paste_is_counted(page, create, db, collector):
    toml = """[[questions]]\nname = "mood"\nlabels = ["yes", "no"]
        [[questions]]\nname = "why"\nkind = "text"\noptional = true"""
    job = create(db, collector.url, toml, items="task,text\na,Fine\nb,Awful\n")
    page.goto(f"{job.link}?worker=ann")
    at_task(page, 0)
    page.keyboard.type(" 1")
    page.get_by_role("textbox").press_sequentially("2 a\n")
    for keys in ("Control+a", "Control+c", "Control+End", "Control+v", "Control+Enter"):
        page.keyboard.press(keys)
    at_task(page, 1)
    page.keyboard.type(" 2\n")
    expect(page.get_by_text("2 tasks")).to_be_visible()
    found = [(row.label, row.pastes, row.repeats) for row in job.answers()]
    assert found == [("yes", 1, 0), ("2 a\n2 a\n", 1, 0), ("no", 0, 0), ("", 0, 0)]


def test_audio_that_does_not_load_backs_a_report(page, create, db, collector, clips, tmp_path):
    (tmp_path / "b.wav").write_bytes(b"no sound")
    toml = 'kind = "rating"\nlabels = [1, 2, 3]'
    job = create(db, collector.url, toml, items="task,audio\na,a.wav\nb,b.wav\n")
    page.goto(f"{job.link}?worker=ann")
    for done, state in enumerate(["loaded", "failed"]):
        at_task(page, done)
        page.keyboard.press(" ")
        page.wait_for_function(
            "() => (({error, readyState}) => error || readyState)(document.querySelector('audio'))"
        )
        with (
            page.expect_request(lambda r: r.is_navigation_request()) as form,
            page.expect_request(lambda r: '"submit"' in (r.post_data or "")) as events,
        ):
            page.get_by_role("button", name="Not displayed").click()
        assert f"ct_content={state}" in form.value.post_data
        assert '"kind":"rating"' in events.value.post_data
