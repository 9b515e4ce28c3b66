"""One worker's standing in a hosted job."""

import base64
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Connection, bindparam, insert, select, update

from ..store import Project
from .job import Job
from .tables import participants

OWN = participants.c.project_id == bindparam("project"), participants.c.worker == bindparam("who")
FIND = select(participants).where(*OWN)
SAVE = update(participants).where(*OWN)


@dataclass
class Participant:
    project: Project
    worker: str
    joined_at: float
    seen_at: float
    step: int = 0  # how many of the pages before the tasks are behind them
    tasks: int = 0  # to be paid
    position: int = 0
    current: int | None = None
    measure: str = ""
    retrained_after: int | None = None
    reports: int = 0  # of their tasks, those that they said were not displayed
    seen: int = 0  # answers known to be given with a look at the content
    unseen: int = 0  # and without
    lost_button: bool = False  # "Not displayed" is no longer offered to them
    seat: int | None = None

    @property
    def has_begun(self) -> bool:
        """Whether they have given the job any time."""
        return bool(self.step or self.tasks)

    def has_done_all(self, job: Job) -> bool:
        return self.tasks >= (job.tasks_per_worker or float("inf"))

    def completion_code(self, job: Job) -> str:
        """Empty until they have done a task."""
        if not self.tasks:
            return ""
        own_code = base64.b32encode(self.project.draw("code", self.worker)[:5]).decode()
        return job.completion_code or own_code

    def columns(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "project"}


def find_participant(connection: Connection, project: Project, worker: str) -> Participant | None:
    row = connection.execute(FIND, {"project": project.id, "who": worker}).first()
    return Participant(project, *row[1:]) if row else None


@contextmanager
def visiting(connection: Connection, project: Project, worker: str) -> Iterator[Participant]:
    """A worker's row, saved if it changes. So nothing is kept of one who only looks or declines."""
    key = {"project": project.id, "who": worker}
    known = find_participant(connection, project, worker)
    person = known or Participant(project, worker, time.time(), time.time())
    before = person.columns()
    yield person
    if person.columns() == before:
        return
    if known:
        connection.execute(SAVE, key | person.columns())
    else:
        connection.execute(insert(participants), {"project_id": project.id} | person.columns())


def excluded_workers(connection: Connection, project_id: int, among: list[str]) -> set[str]:
    """Those whom the job has sent away."""
    query = select(participants.c.worker).filter_by(project_id=project_id, measure="exclude")
    return set(connection.scalars(query.where(participants.c.worker.in_(among))))


def everyone(connection: Connection, project: Project) -> Iterator[Participant]:
    query = select(participants).where(participants.c.project_id == project.id).order_by("worker")
    return (Participant(project, *row[1:]) for row in connection.execute(query))
