"""Prepared answers as the codes that the model works on."""

from collections.abc import Collection, Hashable, Iterator
from dataclasses import dataclass
from itertools import chain

import numpy as np
import pandas as pd

from crowdtell.schema import InputError, behavior_columns

from ..encoding import codes, compact
from ..model import Behaviors, Question, one_hot
from ..multilabel.sets import encode_sets
from ..phrases import some
from .prepare import Prepared

Opinion = bool | Hashable | Collection[Hashable]


@dataclass(frozen=True)
class Asked:
    """A question with its names. `items` are its tasks' positions in `Job.items`."""

    name: Hashable
    question: Question
    labels: pd.Index
    items: np.ndarray
    opinion: bool


class Job:
    """An item is a task, or a task and a question. Codes follow sorted ids, never row order."""

    def __init__(self, prepared: Prepared, opinion: Opinion) -> None:
        self.answers = answers = prepared.answers
        self.worker, self.workers = codes(answers["worker"])
        self.item, self.items = task, tasks = codes(answers["task"])
        self._question, names = np.zeros(len(answers), np.intp), pd.Index([None])
        if "question" in answers:
            self._question, names = codes(answers["question"])
            self.item, keys = compact(task * len(names) + self._question, len(tasks) * len(names))
            self.items = pd.MultiIndex(
                [tasks, names], np.divmod(keys, len(names)), names=["task", "question"]
            )
        self.tasks = len(tasks)
        gold = prepared.gold
        self._gold = gold.set_axis(self.items.get_indexer(gold.index) if len(gold) else [])
        groups = np.split(
            self._question.argsort(kind="stable"), np.bincount(self._question).cumsum()[:-1]
        )
        declared = _opinions(opinion, names)
        self.asked = [self._ask(*each) for each in zip(names, groups, declared, strict=True)]
        self.factual = [asked for asked in self.asked if not asked.opinion]

    def behaviors(self) -> Behaviors:
        group = self._question
        for name in ("input_mode", "variant"):
            if name in self.answers:
                code, values = self.answers[name].factorize(use_na_sentinel=False)
                group, _ = compact(group * len(values) + code, (group.max() + 1) * len(values))
        return Behaviors(self._behavior_columns(), self.item, self.worker, group)

    def _behavior_columns(self) -> Iterator[tuple[str, np.ndarray]]:
        for name in sorted(behavior_columns(self.answers.columns)):
            if name != "lost_events":  # what went unrecorded must not count against anyone
                yield name, self.answers[name].to_numpy(float, na_value=np.nan)

    def _ask(self, name: Hashable, rows: np.ndarray, opinion: bool) -> Asked:
        task, items = compact(self.item[rows], len(self.items))
        worker, workers = compact(self.worker[rows], len(self.workers))
        given = self.answers["label"]
        given = given if len(rows) == len(given) else given.take(rows)
        known = self._gold[self._gold.index.isin(items) & (not opinion)]
        multi = self.answers["kind"].iloc[rows[0]] == "multi"
        if multi:
            answer, options, labels = encode_sets(chain(given, known))
            answer, truth = np.split(answer, [len(rows)])
        else:
            answer, labels = codes(given)
            options, truth = (
                one_hot(np.arange(len(labels)), len(labels)),
                labels.get_indexer(pd.Index(known)),
            )
        gold = np.full(len(items), -1)
        gold[items.searchsorted(known.index)] = truth
        question = Question(task, worker, answer, options, gold, multi, rows, workers)
        return Asked(name, question, labels, items, opinion)


def _opinions(opinion: Opinion, names: pd.Index) -> list[bool]:
    if opinion is None or isinstance(opinion, bool):
        return [bool(opinion)] * len(names)
    several = isinstance(opinion, Collection) and not isinstance(opinion, str)
    declared = {str(name) for name in (opinion if several else [opinion])}
    if names[0] is None:
        return [bool(declared)]
    if unknown := declared - set(map(str, names)):
        raise InputError(
            f"there is no question named {some(sorted(unknown))}; the questions are {some(names)}"
        )
    return [str(name) in declared for name in names]
