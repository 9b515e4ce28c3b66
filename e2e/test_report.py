import pytest
from playwright.sync_api import expect

from crowdtell.estimators import analyze
from crowdtell.outputs.results import write_results
from crowdtell.simulator import simulate

MARKUP = '</script><img src=x onerror="document.title=1">'


@pytest.fixture(scope="module")
def result():
    answers = simulate(preset="demo", seed=0).answers
    first = answers["worker"].iloc[0]
    answers["variant"] = (answers["worker"] < "w20").map({True: "hold", False: MARKUP})
    return analyze(
        answers.replace({"worker": {first: MARKUP + "w" * 60}, "label": {"neutral": MARKUP}})
    )


@pytest.fixture(scope="module")
def address(result, tmp_path_factory):
    return write_results(result, tmp_path_factory.mktemp("report"), title=MARKUP).as_uri()


@pytest.fixture
def report(page, address):
    page.goto(address)
    return page


def shown(report):
    return report.locator(".workers > tbody:visible th[scope=row] button")


def test_workers_sort_and_open(report, result):
    by_accuracy = result.workers["accuracy"].sort_values()
    heading = report.get_by_role("button", name="Accuracy")
    heading.click()
    expect(shown(report).first).to_have_text(by_accuracy.index[0])
    heading.press("Enter")
    expect(shown(report).first).to_have_text(by_accuracy.index[-1])

    detail = report.locator(".detail:visible")
    expect(detail).to_have_count(0)
    heading.click()
    shown(report).first.click()
    expect(detail).to_contain_text("instead of")
    expect(detail).to_contain_text("Seconds per task")


def test_workers_unfold_and_filter(report, result):
    expect(shown(report)).to_have_count(15)
    report.get_by_role("button", name="Show all workers").click()
    expect(shown(report)).to_have_count(len(result.workers))
    report.get_by_role("combobox").select_option("keep")
    expect(shown(report)).to_have_count(result.summary["verdicts"]["keep"])
    report.get_by_role("searchbox").fill("no such worker")
    expect(report.get_by_text("Nothing matches")).to_be_visible()


def test_users_text_stays_text_and_nothing_is_fetched(page, address):
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.goto(address)
    expect(page.locator("h1")).to_have_text(MARKUP)
    expect(page.locator("img")).to_have_count(0)
    assert requests == [address]


def test_the_first_screen_answers_three_questions(report):
    report.set_viewport_size({"width": 1280, "height": 720})
    for card in report.locator(".overview .card").all():
        expect(card).to_be_in_viewport(ratio=1)


@pytest.mark.parametrize(("width", "media"), [(320, "screen"), (700, "print")])
def test_it_fits_a_phone_and_a_sheet_of_paper(report, width, media):
    report.set_viewport_size({"width": width, "height": 800})
    shown(report).first.click()
    report.emulate_media(media=media)
    assert report.evaluate("document.documentElement.scrollWidth") <= width
    expect(report.locator("nav")).to_be_visible(visible=media == "screen")


@pytest.mark.parametrize(("width", "scheme"), [(1280, "light"), (375, "dark")])
def test_it_passes_axe(report, width, scheme, check_access):
    report.set_viewport_size({"width": width, "height": 800})
    report.emulate_media(color_scheme=scheme)
    shown(report).first.click()
    check_access(report)
