"""An item's counts, and the queue that they put it in."""

from enum import StrEnum

from msgspec import Struct

from ..job import Job

REPORTS_TO_AGREE = 2


class Queue(StrEnum):
    NEW = "new"  # no answer yet, in an adaptive job
    OPEN = "open"
    SPARE = "spare"  # awaits the model, and is short of the fixed number of answers
    WAITING = "waiting"  # for answers that are out, or for the model
    FINISHED = "finished"
    UNDISPLAYED = "undisplayed"
    GOLD = "gold"
    PRACTICE = "practice"


class Places(Struct, gc=False):
    number: int
    role: str  # "task", "gold" or "practice"
    answers: int = 0
    held: int = 0  # assignments that are out
    reports: int = 0  # of "not displayed"
    dismissed: int = 0  # reports that the requester has overruled
    judged: int = 0  # answers that the model had when it set `wanted` and `priority`
    wanted: int = 1
    priority: float = 0
    queue: str = ""
    turn: float = 0  # the lowest in a queue goes first

    def settle(self, job: Job) -> None:
        self.queue, self.turn = self._place(job)

    def has_room(self, job: Job) -> bool:
        return self._place(job)[0] in (Queue.NEW, Queue.OPEN, Queue.GOLD)

    def _place(self, job: Job) -> tuple[Queue, float]:
        taken, reports = self.answers + self.held, self.reports - self.dismissed
        if self.role == "practice":
            return Queue.PRACTICE, 0
        if reports >= REPORTS_TO_AGREE and reports > self.answers:
            return Queue.UNDISPLAYED, 0
        if self.role == "gold":
            return Queue.GOLD, taken
        if not job.adaptive:
            if taken < job.answers_per_task:
                return Queue.OPEN, self.number
            return Queue.WAITING if self.answers < job.answers_per_task else Queue.FINISHED, 0
        if not taken:
            return Queue.NEW, self.number
        if taken < self.wanted:
            return Queue.OPEN, -self.priority
        if taken > self.judged:
            return (Queue.SPARE, taken) if taken < job.answers_per_task else (Queue.WAITING, 0)
        return Queue.FINISHED, 0
