"""Answers that fit content which was never revealed. It is still in the page, for a program."""

from collections.abc import Iterator

import numpy as np
from scipy import sparse

from ..constants import PRIOR_ANSWERS
from ..job import Job
from ..kinds import Question
from ..phrases import count
from .looks import Looks

CLEAR = 3.5  # standard errors
FAR = 0.1  # the least share of answers that agree beyond chance


def reading_the_page(job: Job, looks: Looks) -> Iterator[tuple[int, str]]:
    """Workers and their evidence, by a permutation test of their unseen answers."""
    totals = np.zeros((4, len(job.workers)))
    for question in job.questions:
        if (unseen := looks.unseen[question.rows]).any():
            totals[:, question.workers] += _agreement(question.as_classes(), unseen)
    tries, hits, chance, variance = totals
    least = np.maximum(CLEAR * np.sqrt(variance), FAR * tries).clip(PRIOR_ANSWERS)
    for worker in np.flatnonzero(hits - chance > least).tolist():
        rate, chance_rate = hits[worker] / tries[worker], chance[worker] / tries[worker]
        yield (
            worker,
            f"Agreed with gold or those who looked on {rate:.0%} of "
            f"{count(int(tries[worker]), 'task')} whose content was never revealed, where guessing "
            f"gives {chance_rate:.0%}: a program may be reading the page.",
        )


def _agreement(question: Question, unseen: np.ndarray) -> np.ndarray:
    """By worker: the unseen answers that can be checked, their total agreement, and its mean and
    variance if they were shuffled among the worker's tasks."""
    known, workers = np.flatnonzero(question.gold >= 0), len(question.workers)
    seen = ~unseen & (question.gold < 0)[question.task]
    task = np.append(question.task[seen], known)
    answer = np.append(question.answer[seen], question.gold[known])
    voters = np.bincount(task, minlength=question.tasks)
    shape = question.tasks, question.distinct
    shares = sparse.csr_array((1 / voters[task], (task, answer)), shape)

    rows = np.flatnonzero(unseen & (voters > 0)[question.task])
    if not len(rows):
        return np.zeros((4, workers))
    worker, task, answer = question.worker[rows], question.task[rows], question.answer[rows]
    own = sparse.csr_array((np.ones(len(rows)), (worker, task)), (workers, question.tasks))
    tries = np.bincount(worker, minlength=workers)
    mean, square = ((own @ x)[worker, answer] / tries[worker] for x in (shares, shares.power(2)))
    by_answer = shares[task, answer], mean, (square - mean**2).clip(0)
    return np.array([tries, *(np.bincount(worker, each, workers) for each in by_answer)])
