import pandas as pd
from playwright.sync_api import expect

from crowdtell.simulator import simulate
from crowdtell.simulator.browser import play

TOML = """
labels = ["positive", "negative", "neutral"]
instructions = "Say how the writer feels."
target_confidence = 0.9
answers_per_task = 4
max_answers = 4
"""
expect.set_options(timeout=60_000)


def test_a_job_goes_from_an_items_file_to_downloaded_labels(
    page, create, db, collector, check_access
):
    crowd = simulate(
        "demo", tasks=12, workers=4, answers_per_task=4, mix={"careful": 1}, difficulty=-2
    )
    job = create(db, collector.url, TOML, items=crowd.tasks["text"].to_csv())

    def press(name):
        with page.expect_navigation():
            page.get_by_role("button", name=name).click()

    def follow(name):
        with page.expect_navigation():
            page.get_by_role("link", name=name, exact=True).first.click()

    def download(name):
        with page.expect_download(timeout=120_000) as file:
            page.get_by_role("link", name=name, exact=True).click()
        return pd.read_csv(file.value.path(), index_col=0)

    page.goto(f"{collector.url}/admin/")
    page.get_by_label("Admin secret").fill(collector.admin_secret)
    press("Sign in")
    expect(page.get_by_text("No events yet")).to_be_visible()
    press("Pause the job")
    assert "This job is paused" in page.request.get(f"{job.link}?worker=early").text()
    press("Resume the job")

    played = play(page.locator("pre").inner_text(), crowd, until_done=True, patience=90)

    # The page that was left open has followed the job.
    expect(page.get_by_text("The job is complete.")).to_be_visible()
    expect(page.get_by_text("Events are arriving")).to_be_visible()
    expect(page.get_by_text("are probably right")).to_be_visible()
    assert len(played.answers) < 12 * 4
    check_access(page)

    worker, task = played.answers.iloc[0][["worker", "task"]]
    follow("Workers")
    follow(worker)
    page.get_by_role("radio", name="retrain").check()
    press("Save the verdict")
    check_access(page)
    follow(task)
    expect(page.get_by_text("Content revealed").first).to_be_visible()
    page.set_viewport_size({"width": 360, "height": 700})
    page.emulate_media(color_scheme="dark")
    check_access(page)

    follow("Audit")
    audited = page.locator("form b bdi").inner_text()
    page.get_by_role("radio", name=crowd.truth[audited]).check()
    press("Save the label")
    for tab in ("Audit", "Settings", "Log", "Workers", "Overview"):
        follow(tab)
        check_access(page)

    labels = download("labels.csv")
    assert sorted(labels.index) == sorted(crowd.truth.index)
    assert (labels["label"] == crowd.truth[labels.index]).sum() >= 10
    assert labels.index[labels["gold"]].tolist() == [audited]
    assert download("workers.csv").loc[worker, "verdict"] == "retrain"
    paid = download("payments.csv")["tasks"]
    assert paid[paid > 0].to_dict() == played.answers["worker"].value_counts().to_dict()
