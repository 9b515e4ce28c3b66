"""Second taps, outages, shared links and replaced jobs never store an answer that was not meant."""

import pytest
from playwright.sync_api import expect

ITEMS = "task,text\na,The soup was wonderful.\nb,The train was late.\nc,It is Tuesday.\n"
LABELS = 'labels = ["positive", "negative"]\n'
PHONE = {"viewport": {"width": 360, "height": 640}, "has_touch": True, "is_mobile": True}
expect.set_options(timeout=30_000)


def at_task(page, task):
    expect(page.locator(f'[data-ct-task="{task}"] [data-ct-button]')).to_be_focused()


def submit(page, label):
    page.get_by_label(label).check()
    page.get_by_role("button", name="Submit").click()


def cut_off(page):
    page.route("**/*", lambda route: route.abort())


@pytest.mark.parametrize("button", ["Submit", "Not displayed"])
def test_a_second_tap_does_not_answer_the_next_task(chromium, create, db, collector, button):
    job = create(db, collector.url, f'{LABELS}kind = "multi"', items=ITEMS)
    with chromium.new_context(**PHONE) as context:
        page = context.new_page()
        page.goto(f"{job.link}?worker=ann")
        at_task(page, "a")
        box = page.get_by_role("button", name=button).bounding_box()
        # The clock stands still, so that a slow machine cannot make the second tap a late one.
        page.add_init_script("window.now = 0; performance.now = () => window.now")
        page.touchscreen.tap(box["x"] + 9, box["y"] + 9)
        at_task(page, "b")
        page.evaluate("now = 450")
        page.touchscreen.tap(box["x"] + 9, box["y"] + 9)
        page.keyboard.press("Enter")
        page.evaluate("now = 2000")
        assert page.locator("[aria-busy]").count() == 0
        page.get_by_role("button", name=button).tap()
        at_task(page, "c")
    assert [row.task for row in job.answers()] == ["a", "b"]


def test_a_reload_after_an_outage_sends_the_answer_and_does_not_ask_again(
    page, create, db, collector
):
    job = create(db, collector.url, LABELS, items=ITEMS)
    page.goto(f"{job.link}?worker=ann")
    at_task(page, "a")
    page.route("**/health", lambda route: route.abort())
    page.route("**/events", lambda route: route.abort())
    submit(page, "negative")
    page.reload()
    expect(page.get_by_role("button", name="Submit")).to_be_hidden()
    page.unroute_all()
    at_task(page, "b")
    assert [(row.task, row.label) for row in job.answers()] == [("a", "negative")]


def test_a_second_answer_is_not_dropped_without_a_word(page, create, db, collector):
    job = create(db, collector.url, LABELS, items=ITEMS)
    other = page.context.new_page()
    for tab in (other, page):
        tab.goto(f"{job.link}?worker=ann")
    submit(page, "positive")
    at_task(page, "b")
    submit(other, "negative")
    expect(other.get_by_text("Your first answer stands")).to_be_visible()
    assert [row.label for row in job.answers()] == ["positive"]


def test_a_collector_that_hangs_is_named_where_the_worker_is_looking(page, create, db, collector):
    job = create(db, collector.url, f"labels = {[f'tag {n}' for n in range(90)]}", items=ITEMS)
    page.goto(f"{job.link}?worker=ann")
    at_task(page, "a")
    waiting = []
    page.route("**/*", lambda route: waiting.append(route))
    page.keyboard.press("1")
    page.keyboard.press("Enter")
    expect(page.get_by_text("connection is lost or slow")).to_be_in_viewport()


@pytest.mark.parametrize(
    ("button", "step"),
    [("I agree", "task"), ("No, thank you", "declined"), ("Stop for now", "stopped")],
)
def test_other_buttons_wait_out_an_outage(page, create, db, collector, button, step):
    job = create(db, collector.url, LABELS + 'consent = "May we?"', items=ITEMS)
    page.goto(f"{job.link}?worker=ann")
    if step == "stopped":
        page.get_by_role("button", name="I agree").click()
        at_task(page, "a")
    cut_off(page)
    page.get_by_role("button", name=button).click()
    expect(page.get_by_role("status")).to_contain_text("connection is lost")
    page.unroute_all()
    expect(page.locator("main")).to_have_attribute("data-step", step)


@pytest.mark.parametrize("reopened", [False, True])
def test_an_answer_to_a_replaced_job_is_not_put_on_the_new_text(
    page, create, db, collector, reopened
):
    job = create(db, collector.url, LABELS, items=ITEMS)
    page.goto(f"{job.link}?worker=ann")
    at_task(page, "a")
    create(db, collector.url, LABELS, "--replace", items="task,text\na,The soup was cold.\n")
    if reopened:
        page.request.get(page.url)
    submit(page, "positive")
    expect(page.get_by_text("The requester changed this job")).to_be_visible()
    assert job.answers() == []
    page.get_by_role("link", name="Go on").click()
    submit(page, "negative")
    expect(page.get_by_text("Thank you")).to_be_visible()
    assert [row.label for row in job.answers()] == ["negative"]


def test_a_guest_who_passes_on_their_address_stays_one_person(
    chromium, page, create, db, collector
):
    job = create(db, collector.url, LABELS, items=ITEMS)
    page.goto(job.link)
    submit(page, "positive")
    at_task(page, "b")
    with chromium.new_context() as context:
        friend = context.new_page()
        friend.goto(page.url)
        at_task(friend, "a")
        submit(friend, "negative")
        at_task(friend, "b")
    rows = job.answers()
    assert [(row.worker[:6], row.views) for row in rows] == [("guest-", 0)] * 2
    assert rows[0].worker != rows[1].worker


def test_participant_names_the_worker(page, create, db, collector):
    job = create(db, collector.url, LABELS, items=ITEMS)
    page.goto(f"{job.link}?participant=5f3")
    submit(page, "positive")
    at_task(page, "b")
    assert [(row.worker, row.views) for row in job.answers()] == [("5f3", 0)]


@pytest.mark.parametrize(("image", "third_gets"), [("missing", "b"), ("", "a")])
def test_a_report_is_believed_where_the_content_did_fail(
    page, create, db, collector, image, third_gets
):
    items = f"task,text,image\na,One,{image and f'{collector.url}/{image}.png'}\nb,Two,\n"
    job = create(db, collector.url, LABELS, items=items)
    for worker in ("ann", "bob"):
        page.goto(f"{job.link}?worker={worker}")
        page.locator("[data-ct-button]").click()
        page.get_by_role("button", name="Not displayed").click()
        at_task(page, "b")
    page.goto(f"{job.link}?worker=cat")
    at_task(page, third_gets)
