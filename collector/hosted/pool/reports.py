"""How far a report of "not displayed" is believed: by its worker's record, and their browser's."""

from typing import NamedTuple

from sqlalchemy import ColumnElement, func, select, true, update

from ..tables import assignments, items, participants
from .places import Queue
from .pool import Pool

# A worker is believed up to so many reports, and one more for every few answers.
FREE_REPORTS = 3
ANSWERS_PER_REPORT = 4
ANSWERS_TO_DISPROVE = 2
DISPROVED_TO_LOSE_BUTTON = 3

EVIDENCE = func.coalesce(assignments.c.evidence, "")
FAILED = EVIDENCE == "failed"
CONTRADICTED = EVIDENCE.in_(["loaded", "unseen"])


class History(NamedTuple):
    """Of a worker's reports, leaving out those where their browser did fail."""

    reports: int
    disproved: int  # others looked and answered
    upheld: int

    @property
    def discredited(self) -> bool:
        return self.disproved >= DISPROVED_TO_LOSE_BUTTON and self.disproved > self.upheld


def note_browser(pool: Pool, worker: str, number: int, evidence: str) -> None:
    """The page says whether the content "loaded" or "failed"."""
    if evidence in ("loaded", "failed"):
        report = *_reports(pool, worker), assignments.c.number == number
        pool.connection.execute(update(assignments).where(*report).values(evidence=evidence))
        weigh_reports(pool, worker)


def weigh_reports(pool: Pool, worker: str) -> History:
    """Doubt or believe each of a worker's reports anew. An item that they had closed may reopen."""
    own = participants.c.project_id == pool.project_id, participants.c.worker == worker
    person = pool.connection.execute(select(participants).where(*own)).one()
    history, answers = _history(pool, worker), person.tasks - person.reports
    doubted: ColumnElement[bool] = CONTRADICTED
    if not answers and person.reports > FREE_REPORTS:
        doubted = true()  # if nothing shows for them, their own connection may be the cause
    elif history.discredited or history.reports > FREE_REPORTS + answers // ANSWERS_PER_REPORT:
        doubted = ~FAILED

    stale = update(assignments).where(*_reports(pool, worker), assignments.c.doubted != doubted)
    changes = stale.values(doubted=doubted).returning(assignments.c.number, assignments.c.doubted)
    changed: dict[int, bool] = dict(pool.connection.execute(changes).all())
    if changed:
        with pool.changing(changed) as places:
            for number, now in changed.items():
                places[number].doubted += 1 if now else -1
        pool.await_model()
    return history


def _history(pool: Pool, worker: str) -> History:
    closed = items.c.queue == Queue.UNDISPLAYED.value
    enough = min(ANSWERS_TO_DISPROVE, pool.job.answers_per_task)
    answered = items.c.answers - items.c.unseen >= enough
    query = select(
        func.count(), func.count().filter(answered, ~closed), func.count().filter(closed)
    )
    same_item = items.c.project_id == pool.project_id, items.c.number == assignments.c.number
    query = query.where(*_reports(pool, worker), *same_item, ~FAILED)
    return History(*pool.connection.execute(query).one())


def _reports(pool: Pool, worker: str) -> tuple[ColumnElement[bool], ...]:
    own = assignments.c.project_id == pool.project_id, assignments.c.worker == worker
    return *own, assignments.c.outcome == "reported"
