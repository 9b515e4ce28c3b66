"""Answers that share a commit count as they would one by one."""

import random

import msgspec
from sqlalchemy import select

from crowdtell.collector.hosted.pool import Pool
from crowdtell.collector.hosted.receive import receive
from crowdtell.collector.hosted.tables import assignments, participants
from crowdtell.collector.intake.screen import screen
from crowdtell.schema import Batch

from ..collector.helpers import answer, batch
from .helpers import Worker, host_job


def deliver(store, project, contents):
    arrivals = [(project, each, []) for each in msgspec.convert(contents, list[Batch])]
    with store.write() as connection:
        screen(connection, arrivals)
        receive(connection, [(project, each) for _, each, _ in arrivals])


def counts(store, project):
    people = participants.c["worker", "tasks", "reports", "seen", "unseen", "current"]
    given = assignments.c["worker", "number", "outcome", "evidence", "doubted"]
    with store.read() as connection:
        pool = Pool.of(connection, project.id)
        rows = [
            sorted(connection.execute(select(*columns).filter_by(project_id=project.id)))
            for columns in (people, given)
        ]
        return rows, pool.places(), pool.spent, pool.held, pool.finished, pool.looks_needed


def test_a_group_of_answers_counts_as_they_do_one_by_one(store, client, later):
    together, apart = (host_job(store, 12, name=name, cap=27) for name in ("together", "apart"))
    rng, waiting = random.Random(0), []
    for turn in range(6):
        for name in "abcdef":
            task, same = (Worker(client, project, name).task for project in (together, apart))
            assert task == same
            if task:
                events = answer(task, rng.choice(["yes", "no", "no", "not displayed"]))
                events = events if rng.random() < turn / 5 else [events[0], events[3] | {"seq": 1}]
                waiting += [(events, name, f"page-{turn}")] * rng.choice([1, 2])
        rng.shuffle(waiting)
        sent, waiting = waiting[2:], waiting[:2]
        deliver(store, together, [batch(together, e, worker=w, id=page) for e, w, page in sent])
        for events, worker, page in sent:
            deliver(store, apart, [batch(apart, events, worker=worker, id=page)])
        assert counts(store, together) == counts(store, apart)
        later(400)
    assert 20 < counts(store, together)[2] <= 27
