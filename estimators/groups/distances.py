"""Answers as points, and their distances to the other answers to the same task."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from scipy import sparse

from ..encoding import compact
from ..kinds import Question


@dataclass(frozen=True)
class Points:
    """By answer: its task, its worker and its position. A distance is a squared one."""

    task: np.ndarray
    worker: np.ndarray
    positions: sparse.csr_array
    tasks: int
    workers: int

    @classmethod
    def of(cls, question: Question, kept: np.ndarray, own_scale: bool = False) -> Self:
        """`kept` is by answer. `own_scale` takes out how high and wide each worker rates."""
        kept = kept & question.comparable()
        task, worker, answer = question.task[kept], question.worker[kept], question.answer[kept]
        if question.numbers is None:
            positions = question.positions()[answer]
        else:
            values = _standardized(question.numbers[answer], worker if own_scale else 0 * worker)
            positions = sparse.csr_array(values[:, None])
        return cls(task, worker, positions, question.tasks, len(question.workers))

    def only(self, kept: np.ndarray) -> Self:
        task, worker = self.task[kept], self.worker[kept]
        return type(self)(task, worker, self.positions[kept], self.tasks, self.workers)

    def packed(self) -> Self:
        """In order of task, and without unanswered tasks: many passes are then much quicker."""
        order = self.task.argsort(kind="stable")
        task, tasks = compact(self.task[order], self.tasks)
        return type(self)(task, self.worker[order], self.positions[order], len(tasks), self.workers)

    def by_task(self, values: np.ndarray | None = None) -> np.ndarray:
        return np.bincount(self.task, values, self.tasks)

    def by_worker(self, values: np.ndarray | None = None) -> np.ndarray:
        return np.bincount(self.worker, values, self.workers)

    def distances(self, weight: np.ndarray) -> np.ndarray:
        """By answer, the weighted sum of its distances to the answers to its task."""
        answer, cell, value = self._entries
        sums = np.bincount(cell, value * weight[answer])
        products = np.bincount(answer, value * sums[cell], len(self.task))
        weights, squares = self.by_task(weight), self.by_task(weight * self.squares)
        return weights[self.task] * self.squares + squares[self.task] - 2 * products

    def explained(self, group: np.ndarray) -> np.ndarray:
        """By task, the sum of squares between the groups, which are by answer and from 0."""
        answer, cell, value = self._entries
        groups, task = int(group.max(initial=0)) + 1, self.task[answer]

        def squares_of_means(own: np.ndarray) -> np.ndarray:
            sizes = np.bincount(self.task * groups + own)[task * groups + own[answer]]
            key = cell * groups + own[answer]
            return np.bincount(task, value * np.bincount(key, value)[key] / sizes, self.tasks)

        return squares_of_means(group) - squares_of_means(0 * group)

    @cached_property
    def others(self) -> np.ndarray:
        """By answer, how many others its task has, or 1 in place of none."""
        return (self.by_task()[self.task] - 1).clip(1)

    @cached_property
    def total_distances(self) -> np.ndarray:
        return self.distances(np.ones(len(self.task)))

    @cached_property
    def squares(self) -> np.ndarray:
        return self.positions.power(2).sum(axis=1)

    @cached_property
    def _entries(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """For each coordinate that is not 0: its answer, its task and dimension, and its value."""
        entries, width = self.positions.tocoo(), self.positions.shape[1]
        keys = self.task[entries.row].astype(np.int64) * width + entries.col
        return entries.row.astype(np.intp), compact(keys, self.tasks * width)[0], entries.data


def _standardized(values: np.ndarray, group: np.ndarray) -> np.ndarray:
    sizes = np.bincount(group).clip(1)
    values = values - (np.bincount(group, values) / sizes)[group]
    deviations = np.sqrt(np.bincount(group, values**2) / sizes)
    return values / np.where(deviations > 1e-9, deviations, 1)[group]
