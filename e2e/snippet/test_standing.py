"""Which submit stands: a task's last before the worker moves on to a new task."""

import random
from collections import Counter
from contextlib import suppress
from urllib.parse import parse_qs, urlsplit

import pytest
from playwright.sync_api import Error as BrowserError

from crowdtell.collector import Store
from crowdtell.rehearsal import hosted_job
from crowdtell.simulator import simulate

from .harness import RADIOS, STAY, bundled, form, needs_node, serving, until

MAYBE = f'{RADIOS}<label><input type="radio" name="label" value="maybe"> Maybe</label>'
HTML = {"Content-Type": "text/html"}


class Site:
    """Asks its tasks in order, refuses "maybe", and keeps each task's first other answer."""

    def __init__(self, job, tasks=2, script=""):
        self.job, self.script = job, script
        self.tasks, self.kept = [f"t{number}" for number in range(1, tasks + 1)], {}

    def __call__(self, request, body):
        if urlsplit(request.path).path == "/favicon.ico":
            return 404, {}, b""
        if not body:
            asked = parse_qs(urlsplit(request.path).query).get("task", [self.next_task()])[0]
            return 200, HTML, self.page(asked)
        posted = {name: value for name, [value] in parse_qs(body.decode()).items()}
        task, label = posted["task"], posted.get("label", "maybe")
        if label != "maybe":
            self.kept.setdefault(task, label)
        if task not in self.kept:
            return 200, HTML, self.page(task, "<p>Please decide.</p>")
        return 303, {"Location": f"/?task={self.next_task()}"}, b""

    def next_task(self):
        return next((task for task in self.tasks if task not in self.kept), "")

    def page(self, task, error=""):
        fields = f'<input type="hidden" name="task" value="{task}">{MAYBE}'
        body = form(task, fields=fields, attributes='method="post"').replace("/done", "/")
        body = error + body + self.script if task else "<p data-ct-done>Thank you.</p>"
        return f"<!doctype html>{self.job.tag()}{body}".encode()


# Sends the form by script, and shows a refusal or a failure as a plain line of text.
FETCHING = """<script>onsubmit = async (event) => {
  event.preventDefault();
  window.busy = true;
  const body = new URLSearchParams(new FormData(event.target));
  const reply = await fetch("/", {method: "POST", body}).catch(() => null);
  if (reply?.redirected) location = reply.url;
  else window.busy = !document.body.appendChild(new Text("Not saved."));
}</script>"""


def settled(page):
    def ready():
        with suppress(BrowserError):  # while it navigates
            return page.evaluate("document.readyState === 'complete' && !window.busy")

    until(ready)


def answer(page, label):
    page.check(f"[value={label}]")
    page.click(".submit")
    settled(page)


def turned_to(job, page, task):
    until(lambda: {"type": "show", "task": task}.items() <= (job.events(page) or [{}])[-1].items())


def standing(job, page, count):
    return {row.task: (row.label, row.repeats) for row in job.answers(page, count)}


@pytest.mark.parametrize("script", ["", FETCHING], ids=["drawn again", "fetch"])
@pytest.mark.parametrize("fault", ["refused", "offline"])
def test_a_submit_that_the_server_did_not_take_is_replaced(job, page, script, fault):
    site = Site(job, script=script)
    with serving(site) as port:
        page.goto(f"http://127.0.0.1:{port}/?task=t1&worker=ann")
        page.click("[data-ct-button]")
        page.context.set_offline(fault == "offline")
        answer(page, "yes" if fault == "offline" else "maybe")
        page.context.set_offline(False)
        if not page.locator("form").count():
            page.go_back()
        page.click("[data-ct-button]")
        answer(page, "no")
        assert site.kept == {"t1": "no"}
        row = job.answer(page)
    assert (row.label, row.repeats, row.views, row.changes) == ("no", 0, 2, 1)


SAVING = """
import {useState} from "react";
import {createRoot} from "react-dom/client";

function App() {
  const [state, setState] = useState("open");
  function submit(event) {
    event.preventDefault();
    const label = new FormData(event.target).get("label");
    setState("Saving…");
    setTimeout(() => setState(label === "maybe" ? "open" : "Saved."), 100);
  }
  if (state !== "open") return <p>{state}</p>;
  return (
    <form data-ct-task="t1" onSubmit={submit}>
      {["maybe", "no"].map((v) => <input key={v} type="radio" name="label" value={v} />)}
      <button className="submit">Submit</button>
    </form>
  );
}
createRoot(document.querySelector("main")).render(<App />);
"""


@needs_node
def test_a_react_page_that_hides_the_task_while_it_saves(job, page):
    job.pages["/app.js"] = ({"Content-Type": "text/javascript"}, bundled(SAVING))
    job.open(page, '<main></main><script src="/app.js"></script>')
    answer(page, "maybe")
    answer(page, "no")
    page.get_by_text("Saved.").wait_for()
    assert standing(job, page, 1) == {"t1": ("no", 0)}


def tasks_in_one_form(count, attributes=""):
    task = '<div data-ct-task="t{0}">' + RADIOS.replace('"label"', '"q{0}"') + "</div>"
    tasks = "".join(task.format(number) for number in range(1, count + 1))
    return f'<form {attributes}>{tasks}<button class="submit">Submit</button></form>'


@pytest.mark.parametrize("blank", [10, 1])
def test_ten_tasks_in_one_form_that_a_script_refuses_with_one_message(job, page, blank):
    script = """<script>onsubmit = async (event) => {
      event.preventDefault();
      if (document.querySelectorAll(":checked").length < 10) return (problem.textContent = "All!");
      await crowdtell.flush();
      location = "/done";
    }</script>"""
    job.open(page, f'<p id="problem"></p>{tasks_in_one_form(10)}{script}')
    for number in set(range(1, 11)) - {blank}:
        page.check(f"[name=q{number}][value=yes]")
    page.click(".submit")
    page.check("[name=q2][value=no]")
    page.check(f"[name=q{blank}][value=yes]")
    page.click(".submit")
    page.wait_for_url("**/done")
    expected = {f"t{number}": ("no" if number == 2 else "yes", 0) for number in range(1, 11)}
    assert standing(job, page, 10) == expected


def test_other_tasks_on_a_page_that_is_drawn_again_are_no_moving_on(job, page):
    forms = (form("t1") + form("t2")).replace('action="/done"', 'method="post"')
    job.open(page, forms)
    page.check("[data-ct-task=t2] [value=yes]")
    page.click("[data-ct-task=t2] .submit")
    settled(page)
    turned_to(job, page, "t1")
    job.open(page, forms)
    page.check("[data-ct-task=t2] [value=no]")
    page.click("[data-ct-task=t2] .submit")
    settled(page)
    assert standing(job, page, 1) == {"t2": ("no", 0)}


@pytest.mark.parametrize("tasks", [2, 1], ids=["a new task", "data-ct-done"])
def test_an_answer_changed_after_moving_on_is_a_repeat(job, page, tasks):
    site = Site(job, tasks)
    with serving(site) as port:
        page.goto(f"http://127.0.0.1:{port}/?task=t1&worker=ann")
        answer(page, "yes")
        until(lambda: any(e.get("task", "t2") == "t2" for e in job.events(page)[-1:]))
        page.go_back()
        answer(page, "no")
        assert standing(job, page, 1) == {"t1": ("yes", 1)}


def test_on_one_page_submitting_a_new_task_is_moving_on(job, page, mouse):
    job.open(page, form("t1") + form("t2") + STAY)
    for task, label in [("t1", "yes"), ("t1", "no"), ("t2", "no"), ("t1", "yes"), ("t2", "yes")]:
        mouse.answer(label, within=f"[data-ct-task={task}]")
    assert standing(job, page, 2) == {"t1": ("no", 1), "t2": ("yes", 0)}


def test_on_a_hosted_page_the_answer_that_the_collector_accepted_stands(page):
    crowd = simulate(tasks=1, workers=1, answers_per_task=1)
    with hosted_job(crowd) as (link, name, db), Store(db) as store:
        page.goto(f"{link}?worker=ann&ct_preview")
        tabs = {"positive": page, "negative": page.context.new_page()}
        for tab in tabs.values():
            tab.goto(f"{link}?worker=ann", referer=page.url)
        replies = {"positive": "Thank you", "negative": "That answer was not used"}
        for label, tab in tabs.items():
            tab.get_by_text(label).click()
            tab.get_by_role("button", name="Submit").click()
            tab.get_by_role("heading", name=replies[label]).wait_for()
        [row] = store.answers(store.projects.named(name))
    assert (row.label, row.repeats, row.views) == ("positive", 1, 0)


ACTIONS = {"choose": 6, "submit": 5, "reload": 1, "back": 2, "network": 1}
TWO_FRAMES = "new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))"


@pytest.mark.parametrize("script", ["", FETCHING], ids=["posts", "fetches"])
def test_after_random_actions_the_export_is_what_the_server_kept(job, page, script):
    site, luck, done, offline = Site(job, 4, script), random.Random(2), Counter(), False
    with serving(site) as port:
        home = f"http://127.0.0.1:{port}/?worker=ann&task="
        while site.next_task():
            [action] = luck.choices(list(ACTIONS), list(ACTIONS.values()))
            with suppress(BrowserError):  # the browser's own error page, when offline
                if not page.locator("form").count():
                    action = "reload"
                    page.context.set_offline(offline := False)
                    page.goto(home + site.next_task())
                elif action == "choose":
                    page.check(f"[value={luck.choice(['yes', 'no', 'maybe'])}]")
                elif action == "submit":
                    checked = page.locator(":checked")
                    label = checked.count() and checked.get_attribute("value")
                    action = "failed" if offline else "refused" if label == "maybe" else action
                    page.click(".submit")
                elif action == "network":
                    page.context.set_offline(offline := not offline)
                elif action == "reload":
                    page.goto(page.url)
                else:
                    page.go_back()
            done[action] += 1
            settled(page)
            page.evaluate(TWO_FRAMES)  # as long as it takes to see the page
        page.goto(home)
        exported = {row.task: row.label for row in job.answers(page, len(site.tasks))}
    assert exported == site.kept
    assert {*ACTIONS, "refused", "failed"} == set(done)
