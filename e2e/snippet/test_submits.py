"""When a submit is the answer, and whose answer it is."""

import pytest

from .harness import RADIOS, STAY, form


def on_submit(code):
    return f"<script>document.forms[0].onsubmit = async (e) => {{ {code} }}</script>"


REFUSE_NO = "if (new FormData(e.target).get('label') === 'no')"
COMPLAIN = "document.querySelector('[role=alert]').textContent = 'Look again.'"


@pytest.mark.parametrize(
    "handler",
    [
        f"{REFUSE_NO} e.preventDefault()",
        f"e.preventDefault(); {REFUSE_NO} return; e.target.remove()",
        f"e.preventDefault(); {REFUSE_NO} return; e.target.submit()",
        f"e.preventDefault(); {REFUSE_NO} {COMPLAIN}",
    ],
    ids=["then navigates", "then removes the task", "then calls submit()", "with a message"],
)
def test_a_submit_that_validation_refused_is_not_the_answer(job, page, mouse, handler):
    job.open(page, form(fields=RADIOS + '<p role="alert"></p>') + on_submit(handler))
    mouse.view()
    mouse.answer("no")
    job.events(page)
    mouse.view()
    mouse.answer("yes")
    if "remove" not in handler and COMPLAIN not in handler:
        page.wait_for_url("**/done?*")
    job.wait_for(page, lambda rows: rows[0].label == "yes")
    row = job.answer(page)
    assert (row.views, row.changes, row.repeats) == (2, 1, 0)


def test_a_submit_with_nothing_chosen_leaves_the_attempt_open(job, page, mouse):
    job.open(page, form())
    mouse.view()
    mouse.pick(".submit")
    page.wait_for_url("**/done*")
    job.open(page, form() + STAY)
    mouse.view()
    mouse.answer()
    row = job.answer(page)
    assert (row.views, row.repeats) == (2, 0)


@pytest.mark.parametrize(
    "script",
    [
        "<script>document.forms[0].onchange = () => document.forms[0].submit()</script>",
        on_submit("e.preventDefault(); await crowdtell.flush(); e.target.submit()"),
        on_submit("e.stopImmediatePropagation()"),
    ],
    ids=["form.submit()", "submit() after flush()", "propagation stopped"],
)
def test_a_form_sent_by_script_is_recorded_once(job, page, mouse, script):
    job.open(page, form(attributes='method="post"') + script)
    mouse.pick("[value=yes]")
    if "onchange" not in script:
        mouse.pick(".submit")
    page.wait_for_url("**/done")
    job.open(page, "")
    row = job.answer(page)
    assert (row.label, row.repeats, row.changes) == ("yes", 0, 0)
    assert job.form_posts == ["label=yes"]


def test_a_double_click_is_one_submit(job, page, mouse):
    job.open(page, form() + STAY)
    mouse.pick("[value=yes]")
    page.evaluate("for (const _ of [1, 2]) document.querySelector('.submit').click()")
    assert job.answer(page).repeats == 0


def test_the_worker_comes_from_the_tag_or_the_url_and_the_tab_remembers(job, page, mouse):
    visits = [
        ("", ""),
        ("?worker=a", ""),
        ("?participantId=b&projectId=p", ""),
        ("", ""),
        ("?workerId=c&assignmentId=1", ""),
        ("?worker=x", 'data-worker="007"'),
    ]
    for number, (query, attributes) in enumerate(visits):
        job.open(page, form(number) + STAY, attributes, query=query)
        mouse.answer()
    rows = sorted(job.answers(page, len(visits)), key=lambda row: row.task)
    assert rows[0].worker.startswith("anonymous-")
    assert [row.worker for row in rows[1:]] == ["a", "b", "b", "c", "007"]
    assert [row.batch for row in rows[1:]] == [None, "p", "p", None, None]


@pytest.mark.parametrize(
    ("query", "attributes", "worker"),
    [
        ("?PROLIFIC_PID={{%PROLIFIC_PID%}}&STUDY_ID={{%STUDY_ID%}}", "", "anonymous-"),
        ("?worker=${e://Field/id}", 'data-worker="None"', "anonymous-"),
        ("?worker=undefined&participantId=ann", 'data-worker="{{ worker }}"', "ann"),
        ("?participant=ann", "", "ann"),
    ],
)
def test_an_unfilled_id_is_no_id_and_its_answers_count(job, page, mouse, query, attributes, worker):
    job.open(page, form() + STAY, attributes, query=query)
    mouse.answer()
    row = job.answer(page)
    assert row.worker.startswith(worker)
    assert row.batch is None


def test_a_signed_id_is_carried_to_the_next_page(job, page, mouse):
    job.store.projects.update(job.project, signed=True)
    job.open(page, "", query=f"?worker=ann&ct_sig={job.project.sign('ann')}")
    job.open(page, form() + STAY, query="")
    mouse.answer()
    assert job.answer(page).worker == "ann"


def test_a_clock_set_back_between_page_loads_does_not_reorder_the_submits(job, page, mouse):
    job.fault = lambda _: 503
    job.open(page, form() + STAY)
    mouse.answer("yes")
    page.add_init_script("{ const now = Date.now; Date.now = () => now() - 864e5 }")
    page.reload()
    mouse.answer("no")
    job.fault = lambda _: None
    row = job.answer(page)
    assert (row.label, row.repeats) == ("no", 0)
