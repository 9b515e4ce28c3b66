"""The jsPsych extension and its recipe, against the real library and plugins."""

import pytest

from .hands import BUTTON
from .harness import ROOT, needs_packages, recipe

EIGHT = ["jspsych", "@jspsych/plugin-html-button-response"]
SEVEN = ["jspsych7", "jspsych7-html-button-response"]
PLUGINS = ["survey", "survey-likert", "survey-multi-select", "html-slider-response"]
EVERY_PLUGIN = [*EIGHT, *(f"@jspsych/plugin-{name}" for name in PLUGINS)]
pytestmark = needs_packages(*EVERY_PLUGIN, *SEVEN)


def run(job, page, packages, trials="", files=True):
    """Opens the recipe, with `trials` in place of its own."""
    for name in ("crowdtell.js", "crowdtell-jspsych.js") if files else ():
        source = (ROOT / "sdk_js/dist" / name).read_text(encoding="utf-8")
        job.pages[f"/{name}"] = ({"Content-Type": "text/javascript"}, source)
    head = "".join(
        f'<script src="/node_modules/{name}/dist/index.browser.js"></script>' for name in packages
    )
    tags = recipe("crowdtell-jspsych.js").replace("KEY", job.project.key)
    head += tags.replace("https://crowd.example.org", job.relay)
    code = recipe("initJsPsych").replace("COMPLETION_URL", '"/done"')
    if trials:
        code = f"{code.split('jsPsych.run')[0]} jsPsych.run([{trials}]);"
    job.open(page, f"<script>{code}</script>", head=head)


def finish(job, page, count):
    page.wait_for_url("**/done")
    return job.answers(page, count)


@pytest.mark.parametrize("packages", [EIGHT, SEVEN], ids=["8", "7"])
def test_the_recipe(job, page, packages):
    run(job, page, packages)
    for choice in ("Positive", "Negative"):
        page.click(BUTTON)
        page.click(f"text={choice}")
    rows = finish(job, page, 2)
    assert [(row.task, row.label, row.views, row.repeats) for row in rows] == [
        ("tweet-1", "positive", 1, 0),
        ("tweet-2", "negative", 1, 0),
    ]
    assert all(0 < row.answer_seconds <= row.seconds for row in rows)


@pytest.mark.parametrize("files", [True, False], ids=["collector down", "no script loads"])
def test_the_participant_can_always_work(job, page, files):
    job.fault = lambda _: "unreachable"
    run(job, page, EIGHT, files=files)
    page.evaluate("window.crowdtell && (crowdtell.flush = async () => false)")  # spares its wait
    for choice in ("Positive", "Negative"):
        page.click(f"text={choice}")
    page.wait_for_url("**/done")
    if files:
        job.fault = lambda _: None
        job.open(page, "")
        assert [row.label for row in job.answers(page, 2)] == ["positive", "negative"]


def buttons(task, settings="", params=""):
    return f"""{{type: jsPsychHtmlButtonResponse, stimulus: "{task}", choices: ["A", "B"],
      extensions: tracked({{task: "{task}", labels: ["a", "b"], {params}}}), {settings}}},"""


def test_a_trial_that_records_no_data_never_takes_the_label_before(job, page):
    unrecorded = "record_data: false,"
    trials = buttons("t1") + buttons("t2", unrecorded, 'kind: "rating"')
    run(job, page, EIGHT, trials + buttons("t3", f"{unrecorded} trial_duration: 50"))
    for choice in "AB":
        page.get_by_role("button", name=choice).click()
    rows = finish(job, page, 2)
    assert [(r.task, r.kind, r.label) for r in rows] == [
        ("t1", "single", "a"),
        ("t2", "rating", "b"),
    ]


def test_sliders_and_likert_scales_are_ratings(job, page):
    slider = '{type: jsPsychHtmlSliderResponse, stimulus: "ID", extensions: tracked({task: "ID"})},'
    trials = "".join(slider.replace("ID", task) for task in ("moved", "untouched", "clicked"))
    trials += """{type: jsPsychSurveyLikert, extensions: tracked({task: "likert"}),
      questions: [{prompt: "Good?", labels: ["No", "Yes"]}, {prompt: "Left out", labels: ["x"]}]},
    {type: jsPsychSurveyMultiSelect, extensions: tracked({task: "ticks"}),
      questions: [{prompt: "Which?", options: ["a", "b"]}]}"""
    run(job, page, EVERY_PLUGIN, trials)
    page.press("[type=range]", "End")
    for selector in ("[type=range]", "text=Yes", "[value=b]"):
        for _ in range(2 if selector == "[type=range]" else 1):
            page.click("text=Continue")
        page.click(selector)
    page.click("text=Continue")
    assert [(row.task, row.kind, row.label, row.changes) for row in finish(job, page, 4)] == [
        ("moved", "rating", "100", 0),
        ("clicked", "rating", "50", 0),
        ("likert", "rating", "1", 0),
        ("ticks", "multi", ["b"], 0),
    ]


SURVEY = """{type: jsPsychSurvey, extensions: tracked({task: "s"}), survey_json: {pages: [
  {elements: [
    {type: "radiogroup", name: "mood", choices: ["glad", "sad"]},
    {type: "checkbox", name: "tags", choices: ["food", "staff"], showOtherItem: true},
    {type: "text", name: "email"},
  ]},
  {elements: [
    {type: "rating", name: "stars", displayMode: "buttons"},
    {type: "matrix", name: "grid", rows: ["soup", "tea"], columns: ["cold", "hot"]},
    {type: "dropdown", name: "day", choices: ["Monday", "Friday"]},
    {type: "radiogroup", name: "left out", choices: ["x"]},
  ]},
]}}"""


def test_the_survey_plugin_gives_its_choices_and_never_typed_text(job, page):
    run(job, page, EVERY_PLUGIN, SURVEY)
    page.add_style_tag(url="/node_modules/@jspsych/plugin-survey/css/survey.css")
    for choice in ("sad", "staff", "Other (describe)"):
        page.get_by_text(choice, exact=True).click()
    page.fill("[data-name=tags] textarea", "QQ")
    page.fill("[data-name=email] input", "QQ")
    page.press("[data-name=email] input", "Enter")
    page.click("text=Next")
    page.get_by_text("4", exact=True).click()
    page.locator("label:has([value=hot])").first.click()
    page.click("[data-name=day] .sd-dropdown")
    page.click("text=Friday")
    page.click("text=Complete")
    assert {row.question: (row.kind, row.label) for row in finish(job, page, 5)} == {
        "mood": ("single", "sad"),
        "tags": ("multi", ["staff", "other"]),
        "stars": ("rating", "4"),
        "grid.soup": ("single", "hot"),
        "day": ("single", "Friday"),
    }
    assert not any(b"QQ" in body for _, body in job.requests)
