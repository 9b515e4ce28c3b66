"""Workers whose answers are near copies of each other's, and so count as one."""

from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components
from scipy.special import betaln, rel_entr

from ..constants import COPY_AGREEMENT, FEW, SIGNIFICANT
from ..encoding import compact, count_alike, count_pairs
from ..kinds import Question

ALONE = -1
MOST_PAIRS = 2**26  # of answers to one task, besides ten for each answer
PAIRS_AT_ONCE = 2**22
ROUNDS = 8
EVIDENCE = 2 * SIGNIFICANT  # log likelihood ratio
MOST_SLIPS = 2 * (1 - COPY_AGREEMENT)  # the share of a group's pairs of answers that may differ


class Copies(NamedTuple):
    """By worker: the code of their `group`, or ALONE; how many `pairs` their answers
    form with the group's, and how many of those are the `same`; and the `usual` share of pairs
    that are the same, among the other workers on those tasks."""

    group: np.ndarray
    same: np.ndarray
    pairs: np.ndarray
    usual: np.ndarray

    def weights(self, question: Question, seen: np.ndarray, share: np.ndarray) -> np.ndarray:
        """By answer. A group's answers to a task add up to one, and none is over its `share`."""
        weight, group = seen.astype(float), self.group[question.worker]
        rows = np.flatnonzero(seen & (group != ALONE))
        if len(rows):
            weight[rows] /= count_alike(question.task[rows], group[rows]) + 1
        return np.minimum(weight, share, out=weight)


def find_copies(question: Question) -> Copies:
    question = question.for_copies()
    if not len(question.task):
        return Copies(np.full(len(question.workers), ALONE), *np.zeros((3, len(question.workers))))
    alike = np.bincount(question.choice)[question.choice] - 1
    ring = _tested(question, alike, np.where(_closest(question), 0, ALONE), ring_only=True)
    rest = np.where(ring.group == ALONE, _linked(question, alike), ALONE)
    linked = _tested(question, alike, rest, ring_only=False)
    return Copies(*(np.where(ring.group != ALONE, *x) for x in zip(ring, linked, strict=True)))


def _closest(question: Question) -> np.ndarray:
    """The workers who agree most among themselves: a large ring whose pairs seldom meet."""
    members, answers = np.ones(len(question.workers), bool), np.bincount(question.worker)
    by_task, by_choice = (
        count_pairs(key.astype(np.int64), question.worker)
        for key in (question.task, question.choice)
    )
    for _ in range(ROUNDS):
        pairs, same = (x.T @ (x @ members) - answers * members for x in (by_task, by_choice))
        usual = members @ (pairs - same) / max(members @ pairs, 1)
        before, members = members, pairs - same < max(usual, MOST_SLIPS * 1.5) * pairs
        if (members == before).all():
            break
    return members


def _linked(question: Question, alike: np.ndarray) -> np.ndarray:
    """Groups of pairs whose answers to disputed tasks are likelier as copies than as anyone's."""
    workers, size = len(question.workers), question.answers[question.task]
    disputed = (alike < size - 1) & (size > 2)
    cost = np.cumsum(np.bincount(size[disputed], size[disputed], 1))
    rows = np.flatnonzero(disputed & (size < cost.searchsorted(MOST_PAIRS + 10 * len(size))))
    if not len(rows):
        return np.full(workers, ALONE)
    task, worker, choice = question.task[rows], question.worker[rows], question.choice[rows]
    third_parties = (alike[rows] - 0.5).clip(0.5) / (size[rows] - 1)
    differing, agreeing = np.log(MOST_SLIPS), np.log(COPY_AGREEMENT / third_parties)
    places = np.tile(worker, 2), np.append(task, question.tasks + choice)
    shape = workers, question.tasks + choice.max() + 1
    values = np.append(np.full(len(rows), differing), agreeing - differing)
    scored = sparse.csr_array((values, places), shape)
    given = sparse.csr_array((np.ones(len(values)), places[::-1]), shape[::-1])
    step = max(int(workers * PAIRS_AT_ONCE / size[rows].sum()), 1)
    blocks = [scored[start : start + step] @ given > EVIDENCE for start in range(0, workers, step)]
    return connected_components(sparse.vstack(blocks), directed=False)[1]


def _tested(question: Question, alike: np.ndarray, group: np.ndarray, ring_only: bool) -> Copies:
    """Drop the members who differ from their group, and then the groups that fail the test."""
    _, first, position = np.unique(group, return_index=True, return_inverse=True)
    group, rows = np.where(group == ALONE, ALONE, first[position]), np.arange(len(alike))
    while True:
        group = np.where(np.bincount(group + 1)[group + 1] > 1, group, ALONE)
        rows = rows[group[question.worker[rows]] != ALONE]
        if not len(rows):
            return Copies(group, *np.zeros((3, len(group))))
        members = _Members(question, group, rows)
        if not (outliers := members.outliers()).any():
            return _Groups(question, alike, members).confirmed(ring_only)
        group = np.where(outliers, ALONE, group)


class _Members:
    """By answer of a member: a code for its `group_on_task`; its `mates` there, and how many of
    those gave the `same`; and how many `others` answered."""

    def __init__(self, question: Question, group: np.ndarray, rows: np.ndarray) -> None:
        self.group, self.rows, workers = group, rows, len(group)
        task, worker = question.task[rows], question.worker[rows]
        self.own = group[worker]
        groups, names = compact(self.own, workers)
        self.group_on_task, _ = compact(task * len(names) + groups, question.tasks * len(names))
        self.mates = np.bincount(self.group_on_task)[self.group_on_task] - 1
        self.same = count_alike(self.group_on_task, question.answer[rows])
        self.others = question.answers[task] - 1 - self.mates
        # Only where others answered too, or easy tasks of its own would make a group look alike.
        self.met = (self.mates > 0) & (self.others > 0)
        self.agreed = np.bincount(worker, self.same * self.met, workers)
        self.pairs = np.bincount(worker, self.mates * self.met, workers)

    def outliers(self) -> np.ndarray:
        """Those who differ from their group more than copies would, and than the rest of it."""
        differed, group = self.pairs - self.agreed, self.group + 1
        usual = np.bincount(group, differed) / np.bincount(group, self.pairs).clip(1)
        limit = np.maximum(1.5 * MOST_SLIPS, usual[group] + 1e-9)
        return (self.group != ALONE) & ((differed > limit * self.pairs) | (self.pairs == 0))

    def total(self, values: np.ndarray | float) -> np.ndarray:
        """By group."""
        return np.bincount(self.own, np.broadcast_to(values, len(self.own)), len(self.group))

    def mean(self, values: np.ndarray) -> np.ndarray:
        return self.total(values * self.met) / self.total(self.met).clip(1)


class _Groups:
    """Agreement within each group, between it and the others on its tasks, and among those."""

    def __init__(self, question: Question, alike: np.ndarray, members: _Members) -> None:
        self.question, self.alike, self.members = question, alike, members
        rows, own, mates, others = members.rows, members.own, members.mates, members.others
        task, answer = question.task[rows], question.answer[rows]
        matched = alike[rows] - members.same
        everyone, used = np.bincount(question.answer), count_alike(own, answer) + 1.0
        size = members.total(1.0)
        outside = (len(alike) - size).clip(1)

        self.within = members.mean(members.same / mates.clip(1))
        self.within_chance = members.mean(used / size[own])
        chance = (everyone[answer] - used) / outside[own]
        self.between = members.mean(matched / others.clip(1) - chance)
        agreeing = np.bincount(question.task, alike)[task] / (mates + 1)
        self.other_pairs = members.total(others * (others - 1) / (mates + 1)).clip(1)
        self.among = members.total(agreeing - members.same - 2 * matched) / self.other_pairs
        squares = everyone @ everyone - members.total(2 * everyone[answer] - used)
        self.among_chance = squares / outside**2
        self.tasks = members.total(members.met / (mates + 1)).clip(1)
        self.trials = members.total(members.met * mates / (mates + 1))

    def confirmed(self, ring_only: bool) -> Copies:
        """Independent workers who nearly always agree must be nearly always right, and that would
        show in their agreement with the others: within = between² / among, each beyond chance
        (Spearman's tetrad). A group is confirmed where even a generous value of that falls short.
        """
        members, within = self.members, self.within
        between = np.abs(self.between) + 1 / np.sqrt(self.tasks)
        among = self.among - self.among_chance - 2 / np.sqrt(self.other_pairs)
        possible = (self.within_chance + between**2 / among.clip(1e-6)).clip(1e-9, 1 - 1e-9)
        surprise = self.trials * (rel_entr(within, possible) + rel_entr(1 - within, 1 - possible))
        excess = (1 - within < (1 - possible) / 2) & (surprise > EVIDENCE + self._log_choices())
        excess &= 1 - within < np.minimum(1.2 * MOST_SLIPS, (1 - self.among) / 2)

        # A camp also agrees more than that, but it follows the tasks, and slips as often as anyone.
        ring = excess & (np.abs(self.between) < among / 4 + 0.5 / np.sqrt(self.tasks))
        copying = excess & ~ring & (1 - within < (1 - self.among) / 3) & (not ring_only)
        if copying.any():
            copying[copying] = self._seldom_slip(np.flatnonzero(copying))
        group = np.where((ring | copying)[members.group], members.group, ALONE)
        return Copies(group, members.agreed, members.pairs, self.among[members.group])

    def _log_choices(self) -> np.ndarray:
        """By group, in how many ways so many workers could be picked. The evidence must outweigh
        that, as the members were picked for agreeing: among many short records, some always do."""
        group = self.members.group
        size = np.bincount(group[group != ALONE], minlength=len(group))
        return -np.log(len(group) + 1) - betaln(size + 1, len(group) - size + 1)

    def _seldom_slip(self, groups: np.ndarray) -> list[bool]:
        """Whether each gives an answer that no one shares far less often than good workers do."""
        question, members, lone = self.question, self.members, self.alike == 0
        compared = question.answers[question.task] > 2
        answers, slips = (np.bincount(question.worker, x) for x in (compared, compared & lone))
        rates, own = (slips + 0.5) / (answers + 1), members.mean(lone[members.rows])

        def of_good_workers(outside: np.ndarray) -> float:
            weights = answers[outside].clip(max=FEW) + 1e-9
            return float(np.quantile(rates[outside], 0.25, weights=weights, method="inverted_cdf"))

        return [own[group] < of_good_workers(members.group != group) / 3 for group in groups]
