import pytest
from playwright.sync_api import expect

ITEMS = "task,text\na,The soup was wonderful.\nb,The train was late.\nc,It is Tuesday.\n"
MULTI = 'labels = ["food", "travel"]\nkind = "multi"'
PHONE = {"viewport": {"width": 320, "height": 640}, "has_touch": True, "is_mobile": True}
expect.set_options(timeout=30_000)


def at_task(page, task):
    expect(page.locator(f'[data-ct-task="{task}"] :focus')).to_be_visible()


def type_answers(page, job, keys):
    page.goto(f"{job.link}?worker=ann")
    for task, typed in zip("abc", keys, strict=True):
        at_task(page, task)
        page.keyboard.type(typed)
        page.keyboard.press("Enter")
    expect(page.get_by_text("3 tasks")).to_be_visible()
    assert {row.input_mode for row in job.answers()} == {"keyboard"}  # so the snippet sent them
    return job.answers()


@pytest.mark.parametrize(
    ("toml", "keys", "kind", "labels"),
    [
        (
            f"labels = {list(range(11))}\ndont_know = true",
            [" 0", " 10", " a"],
            "rating",
            ["0", "10", "Don't know"],
        ),
        ("labels = [-2, -1, 0, 1, 2]", [" -2", " 2", " 10"], "rating", ["-2", "2", "0"]),
        ("range = [-5, 100]", [" 72.5", "1 00", " -3"], "rating", ["72.5", "100", "-3"]),
        ("labels = [2, 1, 0]", [" 0", " 1", " 2"], "single", ["0", "1", "2"]),
    ],
)
def test_a_number_is_given_by_typing_it(page, create, db, collector, toml, keys, kind, labels):
    rows = type_answers(page, create(db, collector.url, toml, items=ITEMS), keys)
    assert [(row.kind, row.label) for row in rows] == [(kind, label) for label in labels]


def test_digits_answer_several_ratings_in_turn(page, create, db, collector):
    settings = {"a": "labels = [1, 2, 3, 4]", "b": "labels = [1, 2, 3, 4]", "c": "range = [0, 99]"}
    toml = "".join(f'[[questions]]\nname = "{name}"\n{own}\n' for name, own in settings.items())
    rows = type_answers(page, create(db, collector.url, toml, items=ITEMS), ["1234"] * 3)
    assert {(row.question, row.label) for row in rows} == {("a", "1"), ("b", "2"), ("c", "34")}


@pytest.mark.parametrize(
    "toml", [f"labels = {list(range(11))}\ndont_know = true", "range = [0, 10]"]
)
def test_a_rating_is_practised_and_given_on_a_phone(
    chromium, create, db, collector, check_access, toml
):
    toml += '\npractice = "practice.csv"'
    job = create(db, collector.url, toml, items=ITEMS, practice="text,gold\nLovely!,9\n")
    with chromium.new_context(**PHONE) as context:
        page = context.new_page()

        def rate():
            check_access(page)
            if "range" in toml:
                page.get_by_role("spinbutton", name="How do you rate it?").fill("8")
            else:
                page.get_by_text("8", exact=True).tap()
            with page.expect_navigation():
                page.get_by_role("button", name="Submit").tap()

        page.goto(f"{job.link}?worker=ann")
        rate()
        expect(page.get_by_role("heading", name="Close enough")).to_be_visible()
        with page.expect_navigation():
            page.get_by_role("button", name="Start the tasks").tap()
        rate()
    assert [(row.kind, row.label) for row in job.answers()] == [("rating", "8")]


@pytest.mark.parametrize(
    ("variant", "hint"),
    [("hold", "Hold Space to look"), ("toggle", "Press Space to show"), ("none", None)],
)
def test_space_looks_and_never_changes_an_answer(page, create, db, collector, variant, hint):
    toml = f'[[questions]]\n{MULTI}\n[[questions]]\nname = "mood"\nlabels = ["good", "bad"]'
    job = create(db, collector.url, toml, f"--variants={variant}", items=ITEMS)
    page.goto(f"{job.link}?worker=ann")
    at_task(page, "a")
    hints = page.locator(".keys").inner_text()
    assert hint in hints if hint else "Space" not in hints

    def ticked_after_a_look():
        page.keyboard.down("Space")
        expect(page.locator("[data-ct-reveal]")).to_be_visible()
        page.keyboard.up("Space")
        if variant == "toggle":
            page.keyboard.press("Space")
        expect(page.locator("[data-ct-reveal]")).to_be_visible(visible=variant == "none")
        return page.locator(":checked").evaluate_all("all => all.map(box => box.value)")

    assert ticked_after_a_look() == []
    page.get_by_label("travel").click()
    assert ticked_after_a_look() == ["travel"]
    page.get_by_role("button", name="Submit").click()
    expect(page.get_by_label("good")).to_be_focused()
    assert ticked_after_a_look() == ["travel"]


def test_enter_sends_an_empty_multi_select(page, create, db, collector):
    rows = type_answers(page, create(db, collector.url, MULTI, items=ITEMS), [" ", " ", " 1"])
    assert [row.label for row in rows] == [[], [], ["food"]]


def test_a_box_with_no_key_can_be_ticked_by_keyboard(page, create, db, collector):
    toml = f'kind = "multi"\nlabels = {[f"tag {n}" for n in range(40)]}'
    page.goto(f"{create(db, collector.url, toml, items=ITEMS).link}?worker=ann")
    expect(page.get_by_text("ticks the box that has the focus")).to_be_visible()
    page.get_by_label("tag 39").press("ArrowRight")
    expect(page.get_by_label("tag 39")).to_be_checked()
