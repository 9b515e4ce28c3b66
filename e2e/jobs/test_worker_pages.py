from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from crowdtell.server import running

ITEMS = "task,text\na,The soup was wonderful.\nb,The train was late.\nc,It is Tuesday.\n"
LABELS = 'labels = ["positive", "negative"]\n'
PICTURE = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 4 3"><circle r="2"/></svg>'
expect.set_options(timeout=30_000)


def at_task(page, task):
    expect(page.locator(f'[data-ct-task="{task}"] [data-ct-button]')).to_be_focused()


def submit(page, label):
    page.get_by_label(label).check()
    page.get_by_role("button", name="Submit").click()


def test_a_worker_needs_only_the_keyboard(page, create, db, collector):
    job = create(db, collector.url, LABELS, items=ITEMS)
    errors = []
    page.on("console", lambda message: message.type == "error" and errors.append(message.text))
    page.goto(f"{job.link}?worker=ann")
    for task, keys in {"a": "1", "b": "12", "c": "2"}.items():
        at_task(page, task)
        content = page.locator("[data-ct-reveal]")
        expect(content).to_be_hidden()
        page.keyboard.down("Space")
        expect(content).to_be_visible()
        page.keyboard.up("Space")
        page.keyboard.type(keys)
        page.keyboard.press("Enter")
    expect(page.get_by_text("3 tasks")).to_be_visible()
    seen = [
        [getattr(row, c) for c in ("label", "views", "changes", "repeats")] for row in job.answers()
    ]
    assert seen == [["positive", 1, 0, 0], ["negative", 1, 1, 0], ["negative", 1, 0, 0]]
    assert {row.input_mode for row in job.answers()} == {"keyboard"}
    assert errors == []


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_each_page_is_accessible_on_a_phone(chromium, create, db, collector, check_access, scheme):
    toml = LABELS + 'kind = "multi"\nconsent = "May we?"\ninstructions = "Read:\\n- this"\n'
    toml += 'practice = "practice.csv"\ntasks_per_worker = 2'
    practice = "task,text,gold,explanation\np,Lovely!,positive,It is praise.\n"
    job = create(db, collector.url, toml, items=ITEMS, practice=practice)
    phone = {"viewport": {"width": 320, "height": 640}, "has_touch": True, "is_mobile": True}
    with chromium.new_context(**phone, color_scheme=scheme) as context:
        page = context.new_page()
        page.goto(f"{job.link}?worker=ann")
        for step, button in [
            ("consent", "I agree"),
            ("instructions", "Start the practice"),
            ("practice", "Submit"),
            ("feedback", "Start the tasks"),
            ("task", "Not displayed"),
            ("task", "Stop for now"),
            ("stopped", "Resume"),
            ("task", "Submit"),
        ]:
            expect(page.locator("main")).to_have_attribute("data-step", step)
            check_access(page)
            page.wait_for_timeout(500 * (step == "task"))  # or it may count as a second tap
            with page.expect_navigation():
                page.get_by_text(button, exact=True).tap()
        expect(page.get_by_text("completion code")).to_be_visible()
        check_access(page)
    assert [(row.label, row.views, row.repeats) for row in job.answers()] == [
        (["not displayed"], 0, 0),
        ([], 0, 0),
    ]


def test_content_on_press_is_fetched_only_then(page, create, db, collector, tmp_path):
    (tmp_path / "dot.svg").write_text(PICTURE)
    items = "task,text,image\na,<b>A secret</b>,dot.svg\n"
    job = create(db, collector.url, LABELS + "content_on_press = true", items=items)
    asked = []
    page.on("request", lambda request: asked.append(request.url))
    page.goto(f"{job.link}?worker=ann")
    at_task(page, "a")
    assert "secret" not in page.content()
    assert not any("/content?" in url or "/images" in url for url in asked)
    page.keyboard.down("Space")
    expect(page.get_by_text("<b>A secret</b>")).to_be_visible()
    expect(page.get_by_role("img")).not_to_have_js_property("naturalWidth", 0)
    page.keyboard.up("Space")
    submit(page, "positive")
    expect(page.get_by_text("Thank you")).to_be_visible()
    assert [(row.views, row.chars) for row in job.answers()] == [(1, 15)]


def test_a_link_with_no_id_resumes_and_ends_in_the_redirect(page, create, db, collector):
    toml = LABELS + f'tasks_per_worker = 2\ncompletion_url = "{collector.url}/health"'
    job = create(db, collector.url, toml, items=ITEMS)
    page.goto(job.link)
    at_task(page, "a")
    submit(page, "positive")
    at_task(page, "b")
    page.goto(job.link)
    at_task(page, "b")
    submit(page, "negative")
    page.wait_for_url("**/health")
    assert len({row.worker for row in job.answers()}) == 1


@pytest.mark.parametrize("blocked", ["**/crowdtell.js", "**/events"])
def test_an_answer_is_kept_when_the_snippet_is_blocked(page, create, db, collector, blocked):
    job = create(db, collector.url, LABELS, items=ITEMS)
    page.route(blocked, lambda route: route.abort())
    page.goto(f"{job.link}?worker=ann")
    submit(page, "negative")
    expect(page.locator('[data-ct-task="b"]')).to_be_visible()
    assert [(row.label, row.seconds) for row in job.answers()] == [("negative", None)]


def test_an_answer_given_while_the_collector_is_down_survives(page, create, tmp_path):
    db = tmp_path / "own.db"
    with running(db) as first:
        job = create(db, first.url, LABELS, items=ITEMS)
        page.goto(f"{job.link}?worker=ann")
        at_task(page, "a")
        submit(page, "positive")
        at_task(page, "b")
        first.process.kill()
    page.keyboard.press("Space")
    submit(page, "negative")
    expect(page.get_by_role("status")).to_contain_text("connection is lost")
    with running(db, port=urlsplit(first.url).port):
        at_task(page, "c")
    seen = [(row.label, row.views, row.repeats) for row in job.answers()]
    assert seen == [("positive", 0, 0), ("negative", 1, 0)]


def test_a_double_click_answers_one_task(page, create, db, collector):
    job = create(db, collector.url, f'{LABELS}kind = "multi"', items=ITEMS)
    page.goto(f"{job.link}?worker=ann")
    at_task(page, "a")
    page.get_by_role("button", name="Submit").click()
    at_task(page, "b")
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)
    submit(page, "negative")
    at_task(page, "c")
    assert [row.label for row in job.answers()] == [[], ["negative"]]


def test_back_leads_to_the_task_and_not_to_a_browsers_error(page, create, db, collector):
    job = create(db, collector.url, f'[[questions]]\nname = "contains"\n{LABELS}', items=ITEMS)
    page.goto(f"{job.link}?worker=ann")
    with page.expect_navigation():
        page.get_by_role("button", name="Stop for now").click()
    page.goto(f"{collector.url}/health")
    page.go_back()
    at_task(page, "a")
    page.keyboard.press("1")
    page.keyboard.press("Enter")
    at_task(page, "b")


def test_a_box_labelled_on_is_recorded_by_the_snippet_as_such(page, create, db, collector):
    job = create(db, collector.url, 'labels = ["on", "under"]\nkind = "multi"', items=ITEMS)
    page.goto(f"{job.link}?worker=ann")
    at_task(page, "a")
    page.keyboard.press("1")
    page.keyboard.press("Enter")
    at_task(page, "b")
    assert [(row.label, row.input_mode) for row in job.answers()] == [(["on"], "keyboard")]
