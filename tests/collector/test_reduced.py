"""The cache of reduced rows never shows: answers are always those of the stored events."""

from unittest.mock import Mock

import pytest
from sqlalchemy import select

from crowdtell import schema
from crowdtell.collector.store import Unavailable, reduced, tables
from crowdtell.collector.store.erase import delete_project, erase_rows
from crowdtell.schema import reduce_events
from crowdtell.simulator import simulate

from .helpers import add, answer, batch


@pytest.fixture
def reducer(monkeypatch):
    """Called once for each worker that is reduced."""
    monkeypatch.setattr(schema, "reduce_events", spy := Mock(wraps=reduce_events))
    return spy


def cached_workers(store):
    with store.read() as connection:
        return sorted(connection.scalars(select(tables.reduced.c.worker)))


def test_answers_follow_the_events_as_they_come(store, project, monkeypatch):
    monkeypatch.setattr(reduced, "WORKERS_AT_ONCE", 4)
    monkeypatch.setattr(reduced, "WORKERS_A_WRITE", 3)
    batches = list(simulate(tasks=60, workers=11, answers_per_task=4).batches())
    for turn in range(4):
        store.add(project, batches[turn::4])
        expected = list(reduce_events(store.events(project)))
        some = sorted({row.worker for row in expected})[turn::3]
        assert list(store.answers(project, [*some, "nobody"])) == [
            row for row in expected if row.worker in some
        ]
        assert list(store.answers(project)) == list(store.answers(project)) == expected


def test_only_workers_with_new_events_are_reduced_again(store, project, reducer, monkeypatch):
    add(store, project, batch(project), batch(project, worker="w2"))
    list(store.answers(project))
    add(store, project, batch(project, answer("t2", seq=4), worker="w2"))
    assert len(list(store.answers(project))) == 3
    assert reducer.call_count == 2 + 1
    monkeypatch.setattr(reduced, "REDUCER", "a later release's")
    list(store.answers(project))
    assert reducer.call_count == 3 + 2


def test_previews_are_counted_only_when_asked_for(store, project):
    add(store, project, batch(project, preview=True))
    counts = [len(list(store.answers(project, previews=asked))) for asked in (True, False, True)]
    assert counts == [1, 0, 1]


def test_a_worker_erased_during_a_read_is_not_written_back(store, project):
    add(store, project, batch(project), batch(project, worker="w2"))
    rows = store.answers(project)
    assert next(rows).worker == "w1"
    with store.write() as connection:
        erase_rows(connection, project, "w1")
    list(rows)
    assert cached_workers(store) == ["w2"]
    delete_project(store, project)
    assert cached_workers(store) == []


def test_a_store_that_cannot_be_written_still_gives_its_answers(store, project, monkeypatch):
    add(store, project, batch(project))
    monkeypatch.setattr(store, "write", Mock(side_effect=Unavailable("locked")))
    assert [row.task for row in store.answers(project)] == ["t1"]
    assert cached_workers(store) == []
