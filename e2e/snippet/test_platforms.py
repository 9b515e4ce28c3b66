"""Jobs with no collector, the npm package, jsPsych, and the recipes of docs/platforms.md."""

import csv
import json
import re
import subprocess
import tarfile
from urllib.parse import parse_qs

import pytest

from crowdtell.estimators import analyze, read_answers
from crowdtell.schema import reduce_events
from crowdtell.schema.events import Lost
from crowdtell.schema.field import read_fields

from .harness import NODE_MODULES, ROOT, TEXT, form, needs_node, recipe

FIELD_SCRIPT = (ROOT / "sdk_js/dist/crowdtell-field.js").read_text(encoding="utf-8")


def pasted(attributes=""):
    return f"<script {attributes}>{FIELD_SCRIPT}</script>"


def test_with_no_collector_analyze_reads_the_field_from_the_platforms_export(
    job, page, mouse, tmp_path
):
    plan = {("ann", "é|<1>"): 1, ("ann", "t2"): 2, ("bob", "é|<1>"): 0, ("bob", "t2"): 1}
    for (worker, task), views in plan.items():
        body = form(task, attributes='method="post"')
        job.open(page, body, head=pasted(), query=f"?workerId={worker}")
        for _ in range(views):
            mouse.view()
        page.reload()
        mouse.answer()
        page.wait_for_url("**/done")

    posts = [parse_qs(post) for post in job.form_posts]
    assert max(len(post["crowdtell"][0]) for post in posts) < 1500
    export = tmp_path / "batch_results.csv"
    with export.open("w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file)
        writer.writerow(["HITId", "WorkerId", "Answer.label", "Answer.crowdtell"])
        writer.writerows(["H", "W", post["label"][0], post["crowdtell"][0]] for post in posts)
    answers = read_answers(export)
    assert answers.set_index(["worker", "task"])["views"].to_dict() == plan
    assert set(answers["lost_events"]) == set(answers["repeats"]) == {0}
    assert analyze(answers).labels["label"].to_dict() == {"é|<1>": "yes", "t2": "yes"}
    assert job.requests == []


@pytest.mark.parametrize(
    ("count", "kept"), [(10, range(10, 11)), (40, range(40, 41)), (120, range(50, 100))]
)
def test_the_field_stays_within_its_limit_and_gives_up_answers_last(job, page, count, kept):
    job.open(page, "", head=pasted('data-limit="4000"'))
    value = page.evaluate(
        """(count) => {
          for (let task = 0; task < count; task++) {
            crowdtell.show(task, 100 + task);
            for (const label of ["a", "b", "c", "d"]) crowdtell.choose(task, label);
            crowdtell.submit(task, "d");
          }
          return crowdtell.field();
        }""",
        count,
    )
    assert len(value.encode()) <= 4000
    [batch] = read_fields([value])
    rows = list(reduce_events([batch]))
    assert len(rows) in kept
    assert rows[-1].task == str(count - 1)
    arrived = sum(not isinstance(event, Lost) for event in batch.events)
    assert arrived + sum(row.lost_events for row in rows) == count * 7
    assert {row.changes for row in rows} == {10: {3}, 40: {3, None}, 120: {None}}[count]


def test_an_essay_is_cut_short_rather_than_crowd_out_other_answers(job, page):
    job.open(page, "", head=pasted())
    value = page.evaluate("""() => {
      crowdtell.submit("t1", "yes");
      crowdtell.submit("t2", {text: "🥣".repeat(5000)});
      return crowdtell.field();
    }""")
    assert [row.label for row in reduce_events(read_fields([value]))] == ["yes", "🥣" * 100]


def test_half_an_emoji_does_not_make_the_field_unreadable(job, page):
    job.open(page, "", head=f"<script>{FIELD_SCRIPT}</script>")
    field = page.evaluate("crowdtell.submit('t\\ud83e', {text: 'cut \\ud83e'}); crowdtell.field()")
    [row] = reduce_events(read_fields([field]))
    assert (row.task, row.label) == ("t?", "cut ?")


def test_the_pasted_script_has_nothing_that_a_platform_would_rewrite():
    assert not re.search(r"\$\{|</script|<!--|[^ -~\n]", FIELD_SCRIPT)


# The calls that the recipe makes, and pages that replace one another with no reload.
QUALTRICS = """<main></main><script>
const hooks = {};
Qualtrics = {SurveyEngine: {
  addOnReady: (hook) => (hooks.ready = hook),
  addOnPageSubmit: (hook) => (hooks.submit = hook),
  setJSEmbeddedData: (name, value) => (window.embedded = {[name]: value}),
}};
const question = {
  getQuestionContainer: () => document.querySelector("main > div"),
  getSelectedChoices: () => [...document.querySelectorAll(":checked")].map((box) => box.value),
};
</script>"""


def test_the_qualtrics_recipe_against_a_stand_in(job, page, mouse):
    job.open(page, QUALTRICS, head="")
    for task in ("q1", "q2"):
        page.add_script_tag(content=FIELD_SCRIPT)  # the header runs again on every page
        radio = f'<input type="radio" name="QR~{task}" value="2">'
        html = f"<div><p data-ct-reveal>{TEXT}</p>{radio}</div>"
        page.evaluate("(html) => document.querySelector('main').innerHTML = html", html)
        page.add_script_tag(content=recipe("addOnPageSubmit").replace("${lm://Field/1}", task))
        page.evaluate("hooks.ready.call(question)")
        mouse.view()
        mouse.pick("[type=radio]")
        page.evaluate("hooks.submit.call(question, 'next')")
    rows = reduce_events(read_fields([page.evaluate("embedded.crowdtell")]))
    assert [(row.task, row.label, row.views, row.changes) for row in rows] == [
        ("q1", "2", 1, 0),
        ("q2", "2", 1, 0),
    ]


def test_the_completion_recipe_delivers_before_it_redirects(job, page, mouse):
    code = re.sub(r"https://app\.prolific\.com[^\"]*", "/done", recipe("app.prolific.com"))
    job.open(page, form(attributes='id="last"') + code, query="?PROLIFIC_PID=ann")
    mouse.answer()
    page.wait_for_url("**/done")
    assert job.answer(page).worker == "ann"


CONSUMER = """
import {start} from "crowdtell";
import Extension from "crowdtell/jspsych";

export async function main(): Promise<boolean> {
  const crowdtell = start({project: "key", collector: "/", variants: "hold,none"});
  crowdtell.submit("t1", {stars: 4, why: {text: "Cold"}});
  // @ts-expect-error
  start({project: "key", collector: "/", variants: "hodl"});
  return crowdtell.flush();
}
console.log(Extension.info.name, typeof start);
"""


@needs_node
def test_the_packed_module_type_checks_and_imports_with_no_browser(tmp_path):
    def run(*command, cwd=tmp_path):
        result = subprocess.run(command, cwd=cwd, text=True, capture_output=True)
        assert result.returncode == 0, result.stdout + result.stderr
        return result.stdout

    [packed] = json.loads(run("npm", "pack", "--json", f"--pack-destination={tmp_path}", cwd=ROOT))
    with tarfile.open(tmp_path / packed["filename"]) as archive:
        archive.extractall(tmp_path / "node_modules", filter="data")
    (tmp_path / "node_modules/package").rename(tmp_path / "node_modules/crowdtell")
    (tmp_path / "main.mts").write_text(CONSUMER)
    run(NODE_MODULES / ".bin/tsc", "--strict", "--module", "nodenext", "main.mts")
    assert run("node", "main.mjs") == "crowdtell function\n"
