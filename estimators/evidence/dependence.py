"""Signs of collusion. They are evidence to look into, never a verdict."""

import numpy as np
from scipy import sparse
from scipy.special import bdtrc

from ..encoding import compact
from ..job import Job
from ..kinds import Labelling
from ..phrases import quote

FEWEST_SHARED = 6
CROWD_ERROR = 30  # a mistake that more workers than this make on one task is the crowd's
SUSPECTS = 5000
FALSE_ALARMS = 0.001  # expected in a job


def collusion(job: Job, labellings: list[Labelling]) -> list[str]:
    """Pairs who make the same mistakes on the same tasks, more than their habits explain."""
    workers = len(job.workers)
    flags = [""] * workers
    rows, mistake, habit = _mistakes(job, labellings)
    if not len(rows):
        return flags
    worker, makers = job.worker[rows], np.bincount(mistake)
    made = sparse.csr_array((np.ones(len(rows)), (worker, mistake)), (workers, len(makers)))
    rare = made[:, (makers > 1) & (makers <= CROWD_ERROR)]
    pairs = sparse.triu(rare @ rare.T, 1, "csr").tocoo()
    errors = made.sum(axis=1)
    closeness = pairs.data / np.sqrt(errors[pairs.row] * errors[pairs.col])
    suspects = np.flatnonzero(pairs.data >= FEWEST_SHARED)
    suspects = suspects[np.argsort(-closeness[suspects], kind="stable")[:SUSPECTS]]
    if not len(suspects):
        return flags

    shape = (workers, len(job.items))
    answered = sparse.csr_array((np.ones(len(job.item), bool), (job.worker, job.item)), shape)
    erred = sparse.csr_array((mistake + 1, (worker, job.item[rows])), shape)
    likely = sparse.csr_array((habit, (worker, job.item[rows])), shape)
    peers = ((makers[mistake] - 1) / (np.bincount(job.item)[job.item[rows]] - 1).clip(1)).mean()
    best = np.ones(workers)
    for a, b in zip(pairs.row[suspects], pairs.col[suspects], strict=True):
        same, either, expected = _compare(answered, erred, likely, a, b)
        chance = bdtrc(same - 1, either, max(expected, peers)) * pairs.nnz
        if same >= 0.7 * either and chance < FALSE_ALARMS:
            for one, other in ((a, b), (b, a)):
                if chance < best[one]:
                    best[one] = chance
                    flags[one] = (
                        f"Made the same mistake as {quote(job.workers[other])} on {same:,} of "
                        f"the {either:,} shared tasks where either made one."
                    )
    return flags


def _mistakes(job: Job, labellings: list[Labelling]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The wrong answers' rows, a code for each one's task and answer, and its worker's habit.

    The habit is how often that worker gives that answer to tasks with that label.
    """
    given, true = np.zeros((2, len(job.item)), np.int64)
    wrong, options = np.zeros(len(given), bool), 0
    for each in labellings:
        question, classes = each.question, each.question.classes(each.chosen)
        given[question.rows], wrong[question.rows] = options + question.answer, ~each.matches
        true[question.rows] = options + classes[question.task]
        options += max(question.distinct, int(classes.max()) + 1)
    rows = np.flatnonzero(wrong)
    row, keys = compact(job.worker * options + true, len(job.workers) * options + 1)
    entry, _ = compact(row[rows] * options + given[rows], len(keys) * options)
    mistake, _ = compact(job.item[rows] * options + given[rows], len(job.items) * options)
    return rows, mistake, np.bincount(entry)[entry] / np.bincount(row)[row[rows]]


def _compare(
    answered: sparse.csr_array, erred: sparse.csr_array, likely: sparse.csr_array, a: int, b: int
) -> tuple[int, int, float]:
    """Same mistakes, shared tasks where either erred, and the share that habit would make alike."""

    def row(matrix: sparse.csr_array, worker: int) -> tuple[np.ndarray, np.ndarray]:
        span = slice(*matrix.indptr[worker : worker + 2])
        return matrix.indices[span], matrix.data[span]

    (tasks_a, made_a), (tasks_b, made_b) = row(erred, a), row(erred, b)
    both, in_a, in_b = np.intersect1d(tasks_a, tasks_b, assume_unique=True, return_indices=True)
    same = made_a[in_a] == made_b[in_b]
    either = (
        np.isin(tasks_a, row(answered, b)[0]).sum() + np.isin(tasks_b, row(answered, a)[0]).sum()
    )
    habit = np.minimum(row(likely, a)[1][in_a], row(likely, b)[1][in_b])
    return int(same.sum()), int(either - len(both)), float(habit[same].mean())
