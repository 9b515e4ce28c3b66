from collections import Counter

import pytest

from crowdtell.sdk_js import STYLE

from .hands import BUTTON, center, is_shown
from .harness import STAY, TEXT, form, until

PICTURE = "data:image/svg+xml,%3Csvg xmlns='http://www.w3.org/2000/svg'/%3E"
IMAGE = f'<img data-ct-reveal alt="A dog" width="200" height="100" src="{PICTURE}">'
# A headless browser never hides a page, so this says so as the browser would.
HIDE = """(hidden) => {
  Object.defineProperty(document, "hidden", {value: hidden, configurable: true});
  document.dispatchEvent(new Event("visibilitychange", {bubbles: true}));
}"""


def test_none_shows_the_content_and_leaves_views_missing(job, page, mouse):
    job.open(
        page, form() + STAY, head=job.tag('data-variants=" None, "') + f"<style>{STYLE}</style>"
    )
    assert is_shown(page)
    assert not page.locator(BUTTON).count()
    mouse.answer()
    row = job.answer(page)
    assert (row.variant, row.views, row.view_seconds) == ("none", None, None)
    assert row.chars == len(TEXT)


def test_hover_follows_the_pointer_from_the_button_over_the_content(job, page, mouse):
    job.open(page, form() + STAY, 'data-variants="hover"')
    page.mouse.move(*center(page.locator(BUTTON)))
    assert is_shown(page)
    page.mouse.move(30, center(page.locator("[data-ct-reveal]"))[1], steps=12)
    assert is_shown(page)
    page.mouse.move(600, 600)
    assert not is_shown(page)
    mouse.answer()
    assert job.answer(page).views == 1


def test_hover_becomes_a_hold_for_a_finger(job, finger):
    job.open(finger.page, form(), 'data-variants="hover"')
    with finger.holding():
        assert is_shown(finger.page)
    assert not is_shown(finger.page)


def test_one_button_reveals_all_of_a_tasks_content_and_an_image_has_no_length(job, page, mouse):
    job.open(page, form(content=IMAGE * 2) + STAY)
    with mouse.holding():
        assert [is_shown(page, 0), is_shown(page, 1)] == [True, True]
    assert [is_shown(page, 0), is_shown(page, 1)] == [False, False]
    mouse.answer()
    row = job.answer(page)
    assert (row.views, row.chars) == (1, None)


@pytest.mark.parametrize(
    "content",
    [
        f'<p data-ct-reveal style="height:40px;overflow:auto">{TEXT * 50}</p>',
        "<div data-ct-reveal><audio controls></audio></div>",
        f"<p data-ct-reveal>{TEXT * 400}</p><button data-ct-button>Hold</button>",
    ],
    ids=["scrolling box", "player", "long, above the button"],
)
def test_content_that_needs_the_pointer_stays_after_the_release(job, page, mouse, content):
    job.open(page, form(content=content))
    mouse.view()
    assert is_shown(page)


def test_workers_are_split_and_each_keeps_their_variant(job, page):
    tag = job.tag('data-variants="hold,none"').replace(job.project.key, "a-fixed-key")
    url = job.publish(form(), head=tag, path="/task")
    frames = "".join(f'<iframe src="{url}?worker=w{i % 6}"></iframe>' for i in range(12))
    job.open(page, frames, head="")
    buttons = [frame.locator(BUTTON).count() for frame in page.main_frame.child_frames]
    by_worker = Counter(zip([f.url for f in page.main_frame.child_frames], buttons, strict=True))
    assert set(by_worker.values()) == {2}
    assert set(buttons) == {0, 1}


def test_the_buttons_text_can_be_changed_or_the_page_can_bring_its_own(job, page, mouse):
    own = f'<p data-ct-reveal>{TEXT}</p><button data-ct-button id="own"><b>Peek</b></button>'
    job.open(page, form() + form("t2", own), 'data-hold-text="Gedrückt <halten>"')
    assert page.locator(BUTTON).all_inner_texts() == ["Gedrückt <halten>", "Peek"]
    with mouse.holding("#own"):
        assert is_shown(page, 1)
    assert not is_shown(page, 1)
    assert "/done" not in page.url


def test_the_style_line_hides_content_until_it_gives_up_on_the_script(job, page):
    hold_still = "<script>document.getAnimations()[0].pause()</script>"
    job.open(page, form() + hold_still, head=job.tag(script="gone.js") + f"<style>{STYLE}</style>")
    assert not is_shown(page)
    page.evaluate("""() => {
      const [waiting] = document.getAnimations();
      waiting.currentTime = 3900;
      waiting.play();
    }""")
    until(lambda: is_shown(page))


def test_content_can_be_fetched_when_the_button_is_pressed(job, page, mouse):
    fetcher = """<script>
    const content = document.querySelector("p");
    addEventListener("crowdtell:reveal", async ({detail}) => {
      content.textContent = await (await fetch("/items/" + detail.task)).text();
    });
    addEventListener("crowdtell:conceal", () => (content.textContent = ""));
    </script>"""
    job.pages["/items/t1"] = ({}, TEXT)
    job.open(page, form(content="<p data-ct-reveal></p>") + fetcher + STAY)
    with mouse.holding():
        page.get_by_text(TEXT).wait_for()
    mouse.answer()
    assert job.answer(page).chars == len(TEXT)


def test_a_hold_survives_drifting_off_the_button_and_ends_wherever_it_is_released(job, page, mouse):
    job.open(page, form())
    with mouse.holding():
        page.mouse.move(500, 500)
        assert is_shown(page)
    assert not is_shown(page)


def test_a_touch_hold_survives_a_pan_and_a_long_press_but_not_a_cancel(job, finger):
    page = finger.page
    job.open(page, form() + '<div style="height:3000px"></div>')
    x, y = center(page.locator(BUTTON))
    finger.touch("touchStart", (x, y))
    for step in range(1, 6):
        finger.touch("touchMove", (x, y + 30 * step))
    menu_opens = "(b) => b.dispatchEvent(new Event('contextmenu', {cancelable: true}))"
    assert not page.locator(BUTTON).evaluate(menu_opens)
    assert is_shown(page)
    finger.touch("touchCancel")
    assert not is_shown(page)


@pytest.mark.parametrize("leaving", ["blur", "hidden"])
def test_leaving_the_page_ends_a_hold_and_counts_as_time_away(job, page, mouse, leaving):
    def set_away(away):
        if leaving == "hidden":
            page.evaluate(HIDE, away)
        else:
            page.evaluate("(type) => dispatchEvent(new Event(type))", "blur" if away else "focus")

    job.open(page, form() + STAY)
    with mouse.holding():
        set_away(True)
        assert not is_shown(page)
        page.wait_for_timeout(200)
        set_away(False)
    assert not is_shown(page)
    mouse.answer()
    row = job.answer(page)
    assert row.views == 1
    assert 0.19 < row.away_seconds < row.seconds - row.view_seconds


def test_becoming_hidden_sends_what_was_recorded(job, page, mouse):
    job.open(page, form())
    mouse.view()
    page.evaluate(HIDE, True)
    until(lambda: "conceal" in [event["type"] for event in job.events()])


def test_a_repeating_key_is_one_view_and_meta_ends_it(job, page, keys):
    job.open(page, form() + STAY)
    page.focus(BUTTON)
    for _ in range(5):
        page.keyboard.down("Enter")
    assert is_shown(page)
    page.keyboard.down("Meta")
    assert not is_shown(page)
    page.keyboard.up("Meta")
    page.keyboard.up("Enter")
    keys.answer()
    assert job.answer(page).views == 1
