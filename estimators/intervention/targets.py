"""Each worker's measured accuracy, and who is in the bottom α percent by it."""

from collections.abc import Collection, Hashable

import numpy as np
import pandas as pd

from crowdtell.schema import InputError

from ..job import Job
from ..kinds import Question


def measure_accuracy(
    job: Job, by_gold: bool = False, trusted: Collection[Hashable] | None = None
) -> pd.DataFrame:
    """For each worker, `accuracy` over the `checked` answers that have a reference.

    The reference is the gold, or else the majority of the trusted workers, or else the majority
    of everyone, on tasks with two answers or more. A tie shares its credit between its labels.
    Each kind says which answers agree, so that a rater's use of the scale does not count.
    """
    is_trusted = None if trusted is None else _mark_trusted(job.workers, trusted)
    credit = np.full(len(job.worker), np.nan)
    for given in job.questions:
        question = given.as_classes().with_only(given.comparable())
        if by_gold:
            credit[question.rows] = _gold_credit(question)
        elif is_trusted is None:
            credit[question.rows] = _majority_credit(question, np.ones(len(question.task)), 2)
        else:
            votes = is_trusted[job.worker[question.rows]]
            credit[question.rows] = np.where(votes, 1, _majority_credit(question, votes, 1))
    by_worker = pd.Series(credit).groupby(job.worker)
    measured = pd.DataFrame({"accuracy": by_worker.mean(), "checked": by_worker.count()})
    return measured.set_axis(job.workers.rename("worker"))


def lowest(accuracy: pd.Series, alpha: float) -> pd.Series:
    """The bottom `alpha` percent. Workers tied at the cut all fall on the side that fits best."""
    if not 0 < alpha <= 50:
        raise InputError(f"alpha is a percentage above 0 and at most 50, not {alpha}")
    wanted = max(int(len(accuracy) * alpha / 100), 1)
    cut = accuracy.nsmallest(wanted).max()
    within, below = accuracy <= cut, accuracy < cut
    below_is_nearer = below.any() and wanted - below.sum() < within.sum() - wanted
    return below if below_is_nearer or within.all() else within


def _mark_trusted(workers: pd.Index, trusted: Collection[Hashable]) -> np.ndarray:
    if absent := set(trusted) - set(workers):
        raise InputError(f"these trusted workers gave no answers: {sorted(map(str, absent))}")
    return workers.isin(list(trusted))


def _gold_credit(question: Question) -> np.ndarray:
    gold = question.gold[question.task]
    return np.where(gold >= 0, question.answer == gold, np.nan)


def _majority_credit(question: Question, votes: np.ndarray, fewest_votes: int) -> np.ndarray:
    """By answer: 1 if it has its task's most votes, shared in a tie; NaN with too few votes."""
    task, choice = question.task, question.choice
    support = np.bincount(choice, votes)[choice]
    most = np.zeros(question.tasks)
    np.maximum.at(most, task, support)
    wins = support == most[task]
    winners = np.bincount(task, wins / np.bincount(choice)[choice]).round()
    enough = np.bincount(task, votes)[task] >= fewest_votes
    return np.where(enough, wins / winners[task], np.nan)
