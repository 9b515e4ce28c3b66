"""Open the tasks that are worth another answer, and close the rest."""

from typing import NamedTuple, Self

import pandas as pd

from crowdtell.collector import Store
from crowdtell.collector.hosted.lookup import find_items
from crowdtell.collector.hosted.pool import Pool
from crowdtell.collector.hosted.pool.places import Places, Queue
from crowdtell.collector.hosted.pool.pool import sample_size
from crowdtell.collector.oversight.claim import Claim
from crowdtell.estimators.analysis import Analysis
from crowdtell.estimators.spending import worth_another_answer

from .pacing import paced


class Change(NamedTuple):
    number: int
    judged: int
    wanted: int
    priority: float


class Counts(dict[str, Places]):
    """By task that may yet be assigned. The fit must have seen every answer that is counted."""

    @classmethod
    def of_all(cls, pool: Pool) -> Self:
        """To be read before the events."""
        places = pool.places()
        return cls((task, places[number]) for task, number in pool.numbers().items())

    @classmethod
    def of_some(cls, pool: Pool, answers: pd.Series) -> Self:
        """Of the tasks that have no more `answers` than a fit has seen."""
        items = find_items(pool.connection, pool.project_id, answers.index)
        tasks = {item.number: task for task, item in items.items() if item.role == "task"}
        return cls(
            (tasks[number], places)
            for number, places in pool.places(tasks).items()
            if places.queue != Queue.UNDISPLAYED and places.answers <= answers[tasks[number]]
        )


def steer(store: Store, claim: Claim, pool: Pool, counts: Counts, result: Analysis) -> None:
    # Opening comes first, or the job could look finished in between.
    changes = sorted(_changes(pool, counts, result), key=lambda change: -change.priority)
    for chunk in paced(changes):
        with claim.writing(store) as connection:
            live = Pool.of(connection, pool.project_id)
            assert live
            with live.changing(change.number for change in chunk) as places:
                for number, judged, wanted, priority in chunk:
                    own = places[number]
                    own.judged, own.wanted, own.priority = judged, wanted, priority


def _changes(pool: Pool, counts: Counts, result: Analysis) -> list[Change]:
    job = pool.job
    chosen = worth_another_answer(
        result, job.target_confidence, job.max_answers, job.min_priority, job.target_width
    )
    priorities = chosen["priority"].to_dict()
    answered = sum(places.answers > 0 for places in counts.values())
    sampled = job.leaves_to_machines and answered >= sample_size(len(counts))
    by_machines = _labelled_by_machines(result) if sampled else set()
    changes = []
    for task, old in counts.items():
        if not (old.answers or task in by_machines):
            continue
        is_open = task in priorities
        # Two digits, so that a slight drift rewrites nothing.
        priority = float(f"{priorities[task]:.2g}") if is_open else 0
        new = old.answers, old.answers + is_open, priority
        if new != (old.judged, old.wanted, old.priority):
            changes.append(Change(old.number, *new))
    return changes


def _labelled_by_machines(result: Analysis) -> set[str]:
    """The tasks whose every question has a label of known confidence."""
    known = result.labels["confidence"].notna().groupby(level="task").sum()
    return set(known.index[known == len(result.questions)])
