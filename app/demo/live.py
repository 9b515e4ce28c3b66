"""A simulated crowd that works through a hosted job over HTTP, slowly enough to watch."""

import random
import re
import time
from collections.abc import Iterable
from functools import partial
from urllib.request import ProxyHandler, build_opener

import msgspec
import pandas as pd

from crowdtell.collector import Project, Store
from crowdtell.collector.hosted.job import Job
from crowdtell.collector.hosted.setup import Item, host
from crowdtell.collector.pages import workers_link
from crowdtell.schema import Batch
from crowdtell.schema.kinds import Single
from crowdtell.simulator import Simulation
from crowdtell.simulator.events import render_events

SECONDS_AN_ANSWER = 0.05
JOINING_AT_ONCE = 2
SUBJECTS = ("The soup", "Our room", "The delivery", "Last night’s concert", "The new update")
OPINIONS = {
    "positive": ("was the best I have had in years", "made my whole week", "could not be better"),
    "negative": ("was a waste of money", "let me down again", "is not worth the trouble"),
    "neutral": ("was as the listing described", "is on the bill for March", "came up at lunch"),
}

fetch = build_opener(ProxyHandler({})).open  # the collector is on this machine


def send(batches: Iterable[Batch], url: str) -> None:
    for batch in batches:
        fetch(f"{url}/events", msgspec.json.encode(batch)).close()


def host_job(store: Store, name: str, url: str, crowd: Simulation) -> Project:
    choose = random.Random(0).choice
    items = [
        Item(str(task), f"{choose(SUBJECTS)} {choose(OPINIONS[label])}.")
        for task, label in crowd.truth.items()
    ]
    question = Single(prompt="How does the writer feel?", labels=list(crowd.scenario.labels))
    job = Job(questions=[question], title="Reviews", min_priority=0.03, exclude="automatic")
    return store.projects.create(name, partial(host, job=job, given=items), url=url)


def work(project: Project, crowd: Simulation) -> None:
    """Workers join a few at a time, and each goes on until the page thanks them."""
    arriving, active = list(crowd.workers.index), list[str]()
    while arriving or active:
        active += reversed(arriving[-JOINING_AT_ONCE:])
        del arriving[-JOINING_AT_ONCE:]
        for worker in list(active):
            with fetch(f"{workers_link(project)}?worker={worker}") as reply:
                page = reply.read().decode()
            if task := re.search(r'data-ct-task="(.*?)"', page):
                answer = crowd.ask([worker], [task[1]]).assign(submitted_at=pd.Timestamp.now("UTC"))
                send(render_events(answer, list(crowd.scenario.labels), project.key), project.url)
            elif "data-ct-done" in page:
                active.remove(worker)
            time.sleep(SECONDS_AN_ANSWER)
