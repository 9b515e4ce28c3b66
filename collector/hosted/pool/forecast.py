"""How many answers a job may yet buy."""

from ..job import TARGETS, Job
from .pairing import count_filled
from .places import Queue
from .pool import Pool

GOALS = ("adaptive", *TARGETS)


def most_to_buy(pool: Pool, job: Job) -> int:
    """Under these settings, gold included. Answers that must be bought again come on top."""
    tasks = [
        places
        for places in pool.places().values()
        if places.role == "task" and places.queue != Queue.UNDISPLAYED
    ]
    answers = sum(
        max((job.max_answers if job.adaptive else places.needed(job)) - places.answers, 0)
        for places in tasks
    )
    if job.listed:
        answers += max(job.pairs, count_filled(pool)) - pool.tasks
    if pool.golds:
        answers += answers // (job.gold_every - 1)
    return max(min(answers, job.limit - pool.spent), 0) if job.limit else answers


def would_buy(pool: Pool, job: Job) -> int:
    """The most that the job would yet buy, if these settings can make it buy more. Else 0."""
    most = most_to_buy(pool, job)
    new_goal = any(getattr(job, n) != getattr(pool.job, n) for n in GOALS)
    return most if new_goal or most > most_to_buy(pool, pool.job) else 0
