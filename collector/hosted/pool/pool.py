"""One job's items and running counts, within a transaction."""

import time
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from copy import copy
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, Self

import msgspec
from sqlalchemy import ColumnElement, Connection, bindparam, func, select, update

from ...store.bulk import run_on_rows
from ..job import Job
from ..tables import assignments, items, jobs, participants
from .places import Places, Queue

LAG_SECONDS = 30  # that an answer may wait for the model, before the job goes on without it
TALLIES: dict[str, str] = {
    Queue.NEW: "untouched",
    Queue.FINISHED: "finished",
    Queue.UNDISPLAYED: "undisplayed",
}
FAIR_SHARE = 0.2  # of workers who usually look, below which the question is taken to need no look
SAMPLE_SHARE, SMALLEST_SAMPLE, LARGEST_SAMPLE = 0.2, 30, 300  # of the tasks
AT_ONCE = 5000  # below the databases' limits on a statement's parameters

PLACES = select(*(items.c[name] for name in Places.__struct_fields__)).where(
    items.c.project_id == bindparam("project")
)
NUMBERED = PLACES.where(items.c.number.in_(bindparam("numbers", expanding=True)))
SAVE_PLACES = f"""
WITH new (project_id, {", ".join(Places.__struct_fields__)}) AS (VALUES {{}})
UPDATE items SET {", ".join(f"{name} = new.{name}" for name in Places.__struct_fields__[2:])}
FROM new WHERE items.project_id = new.project_id AND items.number = new.number
"""
FIND_JOB = select(jobs).where(jobs.c.project_id == bindparam("project"))
SAVE_JOB = update(jobs).where(jobs.c.project_id == bindparam("project"))

ANSWERED, REPORTED = assignments.c.outcome == "answered", assignments.c.outcome == "reported"
UNSEEN = ANSWERED & (assignments.c.evidence == "unseen")

decode_job = lru_cache(64)(msgspec.json.Decoder(Job).decode)


def sample_size(tasks: int) -> int:
    """How many tasks people answer at random, before any is left to the machines."""
    return min(max(round(SAMPLE_SHARE * tasks), SMALLEST_SAMPLE), LARGEST_SAMPLE, tasks)


@dataclass
class Pool:
    connection: Connection
    project_id: int
    job: Job
    paused: bool
    tasks: int
    golds: int
    practices: int
    untouched: int
    finished: int
    undisplayed: int
    held: int
    spent: int  # answers paid for, gold included. Erasing a worker gives none back
    received: int  # those, and answers that came unassigned, as by an import
    unjudged_since: float | None
    replaced_at: float | None
    looks_needed: bool

    @classmethod
    def of(cls, connection: Connection, project_id: int) -> Self | None:
        """None if the project hosts no job."""
        row = connection.execute(FIND_JOB, {"project": project_id}).first()
        return cls(connection, project_id, decode_job(row.settings), *row[2:]) if row else None

    @property
    def lagging(self) -> bool:
        return self.unjudged_since is not None and time.time() - self.unjudged_since > LAG_SECONDS

    @property
    def unspent(self) -> float:
        """How many more assignments the budget and the cap allow."""
        return (self.job.limit or float("inf")) - self.spent - self.held

    @property
    def complete(self) -> bool:
        spent = self.job.limit is not None and self.spent >= self.job.limit
        return spent or self.finished + self.undisplayed == self.tasks

    @property
    def progress(self) -> float:
        settled = (self.finished + self.undisplayed) / self.tasks
        spent = self.spent / (self.job.limit or float("inf"))
        return 1 if self.complete else max(settled, spent)

    def count_held(self) -> int:
        """Unlike `held`, without those that have lapsed since a worker last came."""
        own = assignments.c.project_id == self.project_id, assignments.c.held_until > time.time()
        return self.connection.execute(select(func.count()).where(*own)).scalar_one()

    def answers_a_task(self) -> float:
        """On average, and without those to gold."""
        gold = items.c.project_id == self.project_id, items.c.queue == Queue.GOLD.value
        to_gold = self.connection.scalar(select(func.sum(items.c.answers)).where(*gold))
        return (self.received - (to_gold or 0)) / self.tasks

    def await_model(self) -> None:
        """Ask for a refit, if this job acts on one."""
        if not (self.job.needs_model and self.received):
            self.set(unjudged_since=None)
        elif self.unjudged_since is None:
            self.set(unjudged_since=time.time())

    def run(self, statement: Any, **values: object) -> Any:
        """Execute a statement that has a `project` parameter."""
        return self.connection.execute(statement, {"project": self.project_id, **values})

    def set(self, **values: Any) -> None:
        if changed := {name: new for name, new in values.items() if getattr(self, name) != new}:
            vars(self).update(changed)
            self.run(SAVE_JOB, **changed)

    def numbers(self) -> dict[str, int]:
        """Of the tasks that may yet be assigned, by id."""
        query = select(items.c.task, items.c.number).where(
            items.c.project_id == self.project_id,
            items.c.role == "task",
            items.c.queue != Queue.UNDISPLAYED.value,
        )
        return {row.task: row.number for row in self.connection.execute(query)}

    def places(self, numbers: Iterable[int] | None = None) -> dict[int, Places]:
        if numbers is None:
            return {row[0]: Places(*row) for row in self.run(PLACES)}
        wanted, found = list(numbers), []
        for start in range(0, len(wanted), AT_ONCE):
            found += self.run(NUMBERED, numbers=wanted[start : start + AT_ONCE])
        return {row[0]: Places(*row) for row in found}

    @contextmanager
    def changing(self, numbers: Iterable[int] | None = None) -> Iterator[dict[int, Places]]:
        """Items whose counts may be changed. Their queues and the job's tallies then follow."""
        before = self.places(numbers)
        after = {number: copy(places) for number, places in before.items()}
        yield after
        moves, rows = Counter[str](), []
        for number, new in after.items():
            old = before[number]
            new.settle(self.job)
            if new == old:
                continue
            rows.append((self.project_id, *msgspec.structs.astuple(new)))
            moves["held"] += new.held - old.held
            for places, sign in ((old, -1), (new, 1)):
                if places.role == "task" and places.queue in TALLIES:
                    moves[TALLIES[places.queue]] += sign
        run_on_rows(self.connection, SAVE_PLACES, rows)
        self.set(**{name: getattr(self, name) + move for name, move in moves.items()})

    def configure(self, job: Job) -> None:
        """Change the settings of a job that may be running."""
        self.job = job
        self.run(SAVE_JOB, settings=msgspec.json.encode(job).decode())
        with self.changing():
            pass  # each item finds its queue anew, and those that the model finished stay so
        self.await_model()

    def reopen(self, number: int) -> None:
        """Overrule the workers who said that an item is not displayed."""
        with self.changing([number]) as places:
            places[number].dismissed = places[number].reports
        self.await_model()

    def weigh_looks(self) -> None:
        """Count the answers given unseen, unless almost no one looks."""
        query = select(
            func.count().filter(participants.c.seen > participants.c.unseen),
            func.count().filter(participants.c.seen + participants.c.unseen > 0),
        ).where(participants.c.project_id == self.project_id)
        lookers, workers = self.connection.execute(query).one()
        needed = lookers >= FAIR_SHARE * max(workers, 1)
        if needed == self.looks_needed:
            return
        self.set(looks_needed=needed)
        counts = self._count_assignments(UNSEEN)
        with self.changing(counts) as places:
            for number, count in counts.items():
                places[number].unseen = count * needed

    def recount(self) -> None:
        """Count every item's answers anew, and forget what the model made of them."""
        self.weigh_looks()
        counts = {
            "answers": self._count_assignments(ANSWERED),
            "reports": self._count_assignments(REPORTED),
            "held": self._count_assignments(assignments.c.held_until.is_not(None)),
            "doubted": self._count_assignments(assignments.c.doubted),
            "unseen": self._count_assignments(UNSEEN) if self.looks_needed else {},
        }
        with self.changing() as everything:
            for number, places in everything.items():
                for name, by_item in counts.items():
                    setattr(places, name, by_item.get(number, 0))
                places.dismissed = min(places.dismissed, places.reports)
                places.judged, places.wanted = 0, 1
        self.await_model()

    def _count_assignments(self, condition: ColumnElement[bool]) -> dict[int, int]:
        """By item."""
        query = select(assignments.c.number, func.count()).group_by(assignments.c.number)
        rows = self.connection.execute(
            query.where(assignments.c.project_id == self.project_id, condition)
        )
        return dict(rows.all())


def awaiting_model(connection: Connection) -> set[int]:
    """The ids of the projects whose job has asked for a refit."""
    query = select(jobs.c.project_id).where(jobs.c.unjudged_since.is_not(None))
    return set(connection.scalars(query))
