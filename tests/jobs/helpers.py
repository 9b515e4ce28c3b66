"""A hosted job, and a worker who reads its pages and posts its forms."""

import html
import re
import time
from functools import partial
from urllib.parse import urlencode

from crowdtell.collector.hosted.job import Job
from crowdtell.collector.hosted.pool import Pool
from crowdtell.collector.hosted.setup import Item, host
from crowdtell.jobs.analysis import analyze_project, read_project
from crowdtell.schema.kinds import Single


def host_job(store, tasks=3, gold=0, practice=0, name="job", **settings):
    items = [Item(f"t{n}", f"Text of t{n}") for n in range(1, tasks + 1)]
    for role, number in (("gold", gold), ("practice", practice)):
        known = {"role": role, "gold": {"label": "yes"}, "explanation": "Because it says so."}
        items += [Item(f"{role[0]}{n}", "Some text", **known) for n in range(1, number + 1)]
    job = Job(**{"questions": [Single(labels=["yes", "no"])]} | settings)
    return store.projects.create(name, partial(host, job=job, given=items))


def pool_of(store, project):
    with store.read() as connection:
        return Pool.of(connection, project.id)


def analyzed(store, project):
    return analyze_project(store, project, read_project(store, project).answers)


def find(pattern, page):
    found = re.search(pattern, page, re.DOTALL)
    return found and html.unescape(found[1])


class Worker:
    def __init__(self, client, project, name, **query):
        self.client, self.name = client, name
        self.url = f"/work/{project.key}?{urlencode({'worker': name} | query)}"

    def look(self):
        reply = self.client.get(self.url)
        assert reply.status_code == 200, reply.text
        return reply.text

    @property
    def step(self):
        return find('data-step="(.*?)"', self.look())

    @property
    def task(self):
        return find('name="ct_task" value="(.*?)"', self.look())

    def post(self, **form):
        return self.client.post(self.url, data=form)

    def answer(self, label="yes", **form):
        """Answer the task on the page, if there is one, and return its id."""
        if task := self.task:
            label = label(task) if callable(label) else label
            assert self.post(ct_task=task, label=label, **form).status_code == 303
        return task

    def answer_all(self, label="yes"):
        return list(iter(partial(self.answer, label), None))

    def go_on(self, **form):
        """From consent, instructions or practice."""
        return self.post(ct_step=find('name="ct_step" value="(.*?)"', self.look()), **form).text


def truth(task):
    return "yes" if task[0] == "g" or int(task[1:]) % 2 else "no"


def wrong(task):
    return "no" if truth(task) == "yes" else "yes"


def wait_for(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.1)
    return found
