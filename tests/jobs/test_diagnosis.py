"""What the dashboard says of a miswired page."""

import html
import re

import pytest

from ..collector.helpers import answer, batch, only_sqlite, post
from .helpers import host_job

pytestmark = only_sqlite


def faults(admin, project=None):
    page = admin.get(f"/admin/{project.key}/" if project else "/admin/").text
    return [html.unescape(fault) for fault in re.findall('<p class="fault">(.*?)</p>', page)]


@pytest.mark.parametrize("preview", [True, False])
@pytest.mark.parametrize(
    ("task", "worker", "fault"),
    [
        ("t1", "anonymous-1", "no worker id"),
        ("${task_id}", "me", "'${task_id}' was never filled in"),
        ("item-undefined", "me", "never filled in"),
        ("{{ id }}", "me", "never filled in"),
    ],
)
def test_one_trial_shows_a_missing_id_until_it_is_mended(
    store, admin, preview, task, worker, fault
):
    project = store.projects.create("own page")
    post(admin, batch(project, answer(task), worker=worker, preview=preview))
    assert [fault in each for each in faults(admin, project)] == [True]
    post(admin, batch(project, answer("t2"), id="mended", preview=preview))
    assert ["Only previews" in each for each in faults(admin, project)] == [True] * preview


def test_a_trial_of_three_tasks_shows_that_they_share_an_id(store, admin):
    project = store.projects.create("own page")
    for n in range(3):
        post(admin, batch(project, id=f"load-{n}", preview=True))
    assert ["Every answer is to the task 't1'" in each for each in faults(admin, project)] == [True]


@pytest.mark.parametrize("slip", [lambda key: key[:-1], str.upper, lambda _: "Tweets"])
def test_a_wrong_key_shows_on_the_project_that_was_meant_and_not_as_previews(store, admin, slip):
    meant, other = store.projects.create("tweets"), store.projects.create("films")
    hosted, key = host_job(store), slip(meant.key) + " "
    post(admin, batch(meant, preview=True))
    assert post(admin, batch(meant) | {"project": key}).status_code == 404
    assert [f"no project has the key {key!r}" in each for each in faults(admin, meant)] == [True]
    assert faults(admin, other) == faults(admin, hosted) == []
    post(admin, batch(meant, id="mended"))
    assert faults(admin, meant) == []


def test_a_key_like_no_other_shows_on_the_only_own_page_or_else_on_the_list(store, admin):
    first = store.projects.create("tweets")
    post(admin, batch(first) | {"project": "YOUR_KEY"})
    assert "'YOUR_KEY'" in faults(admin, first)[0]
    second = store.projects.create("films")
    assert faults(admin, first) == faults(admin, second) == []
    assert "'YOUR_KEY'" in faults(admin)[0]
