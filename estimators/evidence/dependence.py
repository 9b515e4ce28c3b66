"""Workers whose answers are near copies of each other's, and so are one voice."""

from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components
from scipy.special import rel_entr

from ..constants import COPY_AGREEMENT, SIGNIFICANT
from ..encoding import compact, count_alike
from ..kinds import Question

ALONE = -1
MOST_PAIRS = 2**26  # of answers to one task, besides ten for each answer
PAIRS_AT_ONCE = 2**22
EVIDENCE = 2 * SIGNIFICANT  # log likelihood ratio


class Copies(NamedTuple):
    """By worker: their group or ALONE, and of the pairs of their answer and a member's on one task,
    how many are the `same`, how many there are, and how many would be alike among the others."""

    group: np.ndarray
    same: np.ndarray
    pairs: np.ndarray
    usual: np.ndarray

    def weights(self, question: Question, seen: np.ndarray, follows: np.ndarray) -> np.ndarray:
        """By answer. A group's answers to a task add up to one, as do equal answers that follow
        a machine."""
        weight, group = seen.astype(float), self.group[question.worker]
        rows = np.flatnonzero(seen & (group != ALONE))
        if len(rows):
            weight[rows] /= count_alike(question.task[rows], group[rows]) + 1
        if len(rows := np.flatnonzero(seen & follows)):
            share = 1 / (count_alike(question.task[rows], question.answer[rows]) + 1)
            weight[rows] = np.minimum(weight[rows], share)
        return weight


def find_copies(question: Question) -> Copies:
    question = question.for_copies()
    if not len(question.task):
        return Copies(np.full(len(question.workers), ALONE), *np.zeros((3, len(question.workers))))
    alike = np.bincount(question.choice)[question.choice] - 1
    group = _suspects(question, alike)
    while (group != ALONE).any():
        groups = _Groups(question, alike, group)
        if not (strays := groups.strays()).any():
            return groups.confirmed()
        group = _without_singles(np.where(strays, ALONE, group))
    return Copies(group, *np.zeros((3, len(group))))


def _suspects(question: Question, alike: np.ndarray) -> np.ndarray:
    """Link the pairs whose answers to disputed tasks are likelier as copies than as anyone's."""
    workers, size = len(question.workers), question.answers[question.task]
    disputed = (alike < size - 1) & (size > 2)
    cost = np.cumsum(np.bincount(size[disputed], size[disputed], 1))
    rows = np.flatnonzero(disputed & (size < cost.searchsorted(MOST_PAIRS + 10 * len(size))))
    if not len(rows):
        return np.full(workers, ALONE)
    task, worker = question.task[rows], question.worker[rows]
    cell = question.choice[rows]
    third_parties = (alike[rows] - 0.5).clip(0.5) / (size[rows] - 1)
    differing = np.log((1 - COPY_AGREEMENT) / 0.5)
    agreeing = np.log(COPY_AGREEMENT / third_parties)
    places = np.tile(worker, 2), np.append(task, question.tasks + cell)
    shape = workers, question.tasks + cell.max() + 1
    values = np.append(np.full(len(rows), differing), agreeing - differing)
    scored = sparse.csr_array((values, places), shape)
    given = sparse.csr_array((np.ones(len(values)), places[::-1]), shape[::-1])
    step = max(int(workers * PAIRS_AT_ONCE / size[rows].sum()), 1)
    blocks = [scored[start : start + step] @ given > EVIDENCE for start in range(0, workers, step)]
    return _without_singles(connected_components(sparse.vstack(blocks), directed=False)[1])


def _without_singles(group: np.ndarray) -> np.ndarray:
    sizes = np.bincount(group + 1)[group + 1]
    return np.where(sizes > 1, group, ALONE)


class _Groups:
    """Agreement within each group, between it and the others, and among the others."""

    def __init__(self, question: Question, alike: np.ndarray, group: np.ndarray) -> None:
        self.group, self.workers = group, len(group)
        rows = np.flatnonzero(group[question.worker] != ALONE)
        task, answer, self._worker = (
            question.task[rows],
            question.answer[rows],
            question.worker[rows],
        )
        self._own = own = group[self._worker]
        party, _ = compact(task * self.workers + own, question.tasks * self.workers)
        mates, same = np.bincount(party)[party] - 1, count_alike(party, answer)
        others, matched = question.answers[task] - 1 - mates, alike[rows] - same

        everyone = np.bincount(question.answer)
        size, used = self._total(1.0), count_alike(own, answer) + 1.0
        outside = (len(question.task) - size).clip(1)
        self.other_pairs = question.answers @ (question.answers - 1.0) - self._total(
            mates + 2 * others
        )
        self.among = (alike.sum() - self._total(same + 2 * matched)) / self.other_pairs.clip(1)
        squares = everyone @ everyone - self._total(2 * everyone[answer] - used)
        self.among_chance = squares / outside**2

        # Only where others answered too, or easy tasks of its own would make a group look alike.
        met = (mates > 0) & (others > 0)
        self.same = np.bincount(self._worker, same * met, self.workers)
        self.pairs = np.bincount(self._worker, mates * met, self.workers)
        self.tasks = self._total(met / (mates + 1))
        self.trials = self._total(met * mates / (mates + 1))
        self.within = self._mean(same / mates.clip(1), met)
        self.within_chance = self._mean(used / size[own], met)
        chance = (everyone[answer] - used) / outside[own]
        self.between = self._mean(matched / others.clip(1) - chance, met)

    def strays(self) -> np.ndarray:
        """Members who differ from their group more than the rest of it, or than copies would."""
        differs = 1 - self.same / self.pairs.clip(1)
        usual = np.bincount(self.group + 1, self.pairs - self.same)
        usual = (usual / np.bincount(self.group + 1, self.pairs).clip(1))[self.group + 1]
        limit = np.maximum((1 - self.among[self.group]) / 2, usual + 1e-9)
        return (self.group != ALONE) & ((differs > limit) | (self.pairs == 0))

    def confirmed(self) -> Copies:
        """Independent workers who nearly always agree must be nearly always right, and that would
        show in their agreement with the others: within = between² / among, each beyond chance
        (Spearman's tetrad). A group is confirmed where even a generous value of that falls short.
        """
        between = np.abs(self.between) + 1 / np.sqrt(self.tasks.clip(1))
        among = self.among - self.among_chance - 1 / np.sqrt(self.other_pairs.clip(1))
        possible = (self.within_chance + between**2 / among.clip(1e-6)).clip(max=1 - 1e-9)
        surprise = rel_entr(self.within, possible) + rel_entr(1 - self.within, 1 - possible)
        excess = (1 - self.within < (1 - possible) / 2) & (
            self.trials * surprise > EVIDENCE + np.log(self.workers)
        )
        # A camp also agrees more than that, but its members slip as often as anyone.
        unrelated = np.abs(self.between) < among / 4
        copying = 1 - self.within < (1 - self.among) / np.where(unrelated, 1, 3)
        group = np.where((excess & copying)[self.group], self.group, ALONE)
        return Copies(group, self.same, self.pairs, self.among[self.group])

    def _total(self, values: np.ndarray | float) -> np.ndarray:
        return np.bincount(self._own, np.broadcast_to(values, len(self._own)), self.workers)

    def _mean(self, values: np.ndarray, counted: np.ndarray) -> np.ndarray:
        return self._total(values * counted) / self._total(counted).clip(1)
