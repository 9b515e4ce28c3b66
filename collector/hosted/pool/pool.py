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
from sqlalchemy import Connection, bindparam, func, select, update

from ..job import Job
from ..tables import assignments, items, jobs
from .places import Places, Queue

LAG_SECONDS = 30  # that an answer may wait for the model, before the job goes on without it
TALLIES = {Queue.NEW: "untouched", Queue.FINISHED: "finished", Queue.UNDISPLAYED: "undisplayed"}
SPENDING = (
    "answers_per_task",
    "target_confidence",
    "target_width",
    "min_priority",
    "budget",
    "max_answers",
)

PLACES = select(*(items.c[name] for name in Places.__struct_fields__)).where(
    items.c.project_id == bindparam("project")
)
NUMBERED = PLACES.where(items.c.number.in_(bindparam("numbers", expanding=True)))
SAVE_ITEM = update(items).where(
    items.c.project_id == bindparam("project"), items.c.number == bindparam("item")
)
FIND_JOB = select(jobs).where(jobs.c.project_id == bindparam("project"))
SAVE_JOB = update(jobs).where(jobs.c.project_id == bindparam("project"))

decode_job = lru_cache(64)(msgspec.json.Decoder(Job).decode)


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
        """How many more assignments the budget allows."""
        return (self.job.budget or float("inf")) - self.spent - self.held

    @property
    def complete(self) -> bool:
        spent = self.job.budget is not None and self.spent >= self.job.budget
        return spent or self.finished + self.undisplayed == self.tasks

    @property
    def progress(self) -> float:
        settled = (self.finished + self.undisplayed) / self.tasks
        spent = self.spent / (self.job.budget or float("inf"))
        return 1 if self.complete else max(settled, spent)

    def count_out(self) -> int:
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

    def run_each(self, statement: Any, rows: list[dict[str, Any]]) -> None:
        if rows:
            self.connection.execute(statement, [{"project": self.project_id} | row for row in rows])

    def set(self, **values: Any) -> None:
        if changed := {name: new for name, new in values.items() if getattr(self, name) != new}:
            vars(self).update(changed)
            self.run(SAVE_JOB, **changed)

    def item(self, number: int) -> Any:
        query = select(items).where(items.c.project_id == self.project_id, items.c.number == number)
        return self.connection.execute(query).first()

    def numbers(self) -> dict[str, int]:
        """Of the tasks that may yet be assigned, by id."""
        query = select(items.c.task, items.c.number).where(
            items.c.project_id == self.project_id,
            items.c.role == "task",
            items.c.queue != Queue.UNDISPLAYED.value,
        )
        return {row.task: row.number for row in self.connection.execute(query)}

    def places(self, numbers: Iterable[int] | None = None) -> dict[int, Places]:
        rows = self.run(PLACES) if numbers is None else self.run(NUMBERED, numbers=list(numbers))
        return {row[0]: Places(*row) for row in rows}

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
            row = msgspec.structs.asdict(new)
            row["item"] = row.pop("number")
            rows.append(row)
            moves["held"] += new.held - old.held
            for places, sign in ((old, -1), (new, 1)):
                if places.role == "task" and places.queue in TALLIES:
                    moves[TALLIES[Queue(places.queue)]] += sign
        self.run_each(SAVE_ITEM, rows)
        self.set(**{name: getattr(self, name) + move for name, move in moves.items()})

    def configure(self, job: Job) -> None:
        """Change the settings of a job that may be running."""
        earlier, self.job = self.job, job
        self.run(SAVE_JOB, settings=msgspec.json.encode(job).decode())
        if any(getattr(earlier, name) != getattr(job, name) for name in SPENDING):
            self.recount()
        self.await_model()

    def reopen(self, number: int) -> None:
        """Overrule the workers who said that an item is not displayed."""
        with self.changing([number]) as places:
            places[number].dismissed = places[number].reports
        self.await_model()

    def recount(self) -> None:
        """Count every item's answers anew, and forget what the model made of them."""
        query = (
            select(
                assignments.c.number,
                func.count().filter(assignments.c.outcome == "answered"),
                func.count().filter(assignments.c.outcome == "reported"),
                func.count(assignments.c.held_until),
            )
            .where(assignments.c.project_id == self.project_id)
            .group_by(assignments.c.number)
        )
        counts = {number: rest for number, *rest in self.connection.execute(query)}
        with self.changing() as everything:
            for number, places in everything.items():
                places.answers, places.reports, places.held = counts.get(number, (0, 0, 0))
                places.dismissed = min(places.dismissed, places.reports)
                places.judged, places.wanted = 0, 1
        self.await_model()


def awaiting_model(connection: Connection) -> set[int]:
    """The ids of the projects whose job has asked for a refit."""
    query = select(jobs.c.project_id).where(jobs.c.unjudged_since.is_not(None))
    return set(connection.scalars(query))
