"""An item's counts, and the queue that they put it in."""

from enum import StrEnum

from msgspec import Struct

from ..job import Job

REPORTS_TO_AGREE = 2
MOST_REPORTS = 6  # believed or not, that are bought for an item which no one answers


class Queue(StrEnum):
    NEW = "new"  # no answer yet, in a rationed job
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
    unseen: int = 0  # answers given without a look, in a job that needs one
    doubted: int = 0  # reports

    def needed(self, job: Job) -> int:
        """The fixed number of answers, and another for each that was given unseen."""
        most = max(job.max_answers, job.answers_per_task)
        return min(job.answers_per_task + self.unseen, most)

    def settle(self, job: Job) -> None:
        queue, self.turn = self._place(job)
        self.queue = queue.value

    def has_room(self, job: Job) -> bool:
        return self._place(job)[0] in (Queue.NEW, Queue.OPEN, Queue.GOLD)

    def _is_undisplayed(self) -> bool:
        reports = self.reports - self.dismissed
        believed = min(reports, self.reports - self.doubted)
        if believed >= REPORTS_TO_AGREE and believed > self.answers:
            return True
        return reports >= MOST_REPORTS and not self.answers

    def _place(self, job: Job) -> tuple[Queue, float]:
        taken, needed = self.answers + self.held, self.needed(job)
        if self.role == "practice":
            return Queue.PRACTICE, 0
        if self._is_undisplayed():
            return Queue.UNDISPLAYED, 0
        if self.role == "gold":
            return Queue.GOLD, taken
        weighed = job.leaves_to_machines and (self.priority > 0 or not self.wanted)
        if not taken and job.rationed and not weighed:
            return Queue.NEW, self.number
        if not job.adaptive:
            if taken < needed:
                return Queue.OPEN, self.number
            return Queue.WAITING if self.answers < needed else Queue.FINISHED, 0
        if 0 < taken == self.unseen and taken < job.max_answers:
            return Queue.OPEN, -1  # ahead of any priority, since nothing is known of it
        if taken < self.wanted:
            return Queue.OPEN, -self.priority
        if taken > self.judged:
            return (Queue.SPARE, taken) if taken < needed else (Queue.WAITING, 0)
        return Queue.FINISHED, 0
