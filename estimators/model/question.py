"""One question's answers as codes, and what a model makes of them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from ..encoding import count_alike

KNOWN_AFTER = 10  # checked answers


@dataclass(frozen=True)
class Question:
    """Tasks, workers and options are numbered from 0 without gaps, within the question.

    task, worker, answer: for each answer. An answer is a row of `options`.
    options: a matrix of distinct answer by label, which for a single choice is the identity.
    gold: for each task its true answer, or -1.
    mixed: whether the tasks are known to differ in their options.
    rows, workers: the answers' and the workers' positions in the whole job.
    """

    task: np.ndarray
    worker: np.ndarray
    answer: np.ndarray
    options: sparse.csr_array
    gold: np.ndarray
    multi: bool
    mixed: bool
    rows: np.ndarray | slice
    workers: np.ndarray

    @cached_property
    def answers(self) -> np.ndarray:
        """How many answers each task has."""
        return np.bincount(self.task)

    @cached_property
    def checked(self) -> np.ndarray:
        """The tasks that say something about workers: those with a second answer, or gold."""
        return (self.answers > 1) | (self.gold >= 0)

    def agreement(self) -> np.ndarray:
        """For each answer, the share of its task's others that are the same; or whether gold is."""
        gold = self.gold[self.task]
        share = count_alike(self.task, self.answer) / (self.answers - 1).clip(1)[self.task]
        return np.where(gold < 0, share, gold == self.answer)

    @cached_property
    def lone(self) -> np.ndarray:
        """Unchecked tasks whose worker is little known. There is no ground to overrule them."""
        record = np.bincount(self.worker, self.checked[self.task])
        return ~self.checked & (np.bincount(self.task, record[self.worker]) < KNOWN_AFTER)


@dataclass(frozen=True)
class Estimate:
    """By task, `chosen` (a matrix of task by label) and `confidence`.

    right: by answer, the probability that it is wholly right.
    credit: the same, with part marks for a partly right set of labels.
    luck: by distinct answer, the credit that it would earn on a task taken at random.
    """

    chosen: sparse.csr_array
    confidence: np.ndarray
    right: np.ndarray
    credit: np.ndarray
    luck: np.ndarray
