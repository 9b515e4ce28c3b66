import pandas as pd
import pytest
from playwright.sync_api import expect

SCALE = ["Awful", "Poor", "Fair", "Good", "Great"]
QUALITY = {"a": 1, "b": 2, "c": 3, "d": 4}
BIAS = {"ann": 0, "bob": 1, "cat": 0}
expect.set_options(timeout=60_000)


@pytest.mark.parametrize(
    ("toml", "unit"),
    [(f'kind = "rating"\nlabels = {SCALE}\ndont_know = true', 1), ("range = [0, 100]", 20)],
    ids=["words", "numbers"],
)
def test_a_job_goes_from_an_items_file_to_downloaded_scores(
    page, create, db, collector, check_access, toml, unit
):
    items = "task,text\n" + "".join(f"{task},Essay {task}\n" for task in QUALITY)
    job = create(db, collector.url, toml, items=items)
    for worker, bias in BIAS.items():
        page.goto(f"{job.link}?worker={worker}")
        for task, quality in QUALITY.items():
            expect(page.locator(f'[data-ct-task="{task}"] [data-ct-button]')).to_be_focused()
            unsure = unit == 1 and (worker, task) == ("cat", "a")
            page.keyboard.type(" 6" if unsure else f" {(quality + bias) * unit}")
            page.keyboard.press("Enter")
        expect(page.get_by_text("4 tasks")).to_be_visible()

    page.goto(f"{job.link.replace('/work/', '/admin/')}/")
    page.get_by_label("Admin secret").fill(collector.admin_secret)
    page.get_by_role("button", name="Sign in").click()
    with page.expect_download(timeout=120_000) as file:
        page.get_by_role("link", name="labels.csv", exact=True).click()
    labels = pd.read_csv(file.value.path(), index_col=0).loc[list(QUALITY)]
    assert (labels["score"] / unit).tolist() == pytest.approx([1.5, 2.3, 3.3, 4.3], abs=0.7)
    assert (labels["score"].diff()[1:] > 0).all()
    assert labels["score"].between(labels["score_low"], labels["score_high"], "neither").all()

    page.get_by_role("link", name="Audit", exact=True).first.click()
    field = page.get_by_role("radio", name="Fair") if unit == 1 else page.get_by_role("spinbutton")
    field.check() if unit == 1 else field.fill("55")
    check_access(page)
    page.get_by_role("button", name="Save the label").click()
    expect(page.get_by_role("heading", name="Your labels")).to_be_visible()
