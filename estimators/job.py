"""Prepared answers as the codes that the models work on."""

from collections import defaultdict
from collections.abc import Collection, Hashable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from .encoding import codes, compact, split_by
from .kinds import KINDS, Question
from .preparation import Prepared

FEWEST_TASKS = 20

Rows = np.ndarray | slice
Orders = Sequence | Mapping[Any, Sequence] | None


class Job:
    """An item is a task, or a task and a question. Codes follow sorted ids, never row order.

    item, worker: by answer, its position in `items` and in `workers`.
    questions: every question; `factual` has those on which an answer can be wrong.
    by_machines: the items that have a right answer, and that only machines answered.
    """

    def __init__(
        self, prepared: Prepared, opinions: Collection[Hashable] = (), scale: Orders = None
    ) -> None:
        self._scale = scale
        self.answers = answers = prepared.answers
        self.worker, self.workers = codes(answers["worker"])
        self.item, self.items = task, tasks = codes(answers["task"])
        question, self._names = np.zeros(0, np.intp), pd.Index([None])
        self._name_of_item = np.broadcast_to(0, len(tasks))
        if "question" in answers:
            question, self._names = codes(answers["question"])
            count = len(self._names)
            self.item, keys = compact(task * count + question, len(tasks) * count)
            self._name_of_item = keys % count
            self.items = pd.MultiIndex.from_arrays(
                [tasks[keys // count], self._names[self._name_of_item]]
            )
        self.tasks = len(tasks)
        self.by_machines = np.zeros(0, np.intp)
        gold = prepared.gold
        self._gold = gold.set_axis(self.items.get_indexer(gold.index) if len(gold) else [])
        self.questions = [self._encode(*group) for group in self._groups(question, opinions)]

    @property
    def factual(self) -> list[Question]:
        return [question for question in self.questions if not question.opinion]

    def _groups(
        self, question: np.ndarray, opinions: Collection[Hashable]
    ) -> Iterator[tuple[Rows, bool]]:
        """Each question's rows. Those with too few tasks to learn from are fitted together."""
        if len(self._names) == 1:
            yield slice(None), bool(opinions)
            return
        groups: dict[tuple, list[np.ndarray]] = defaultdict(list)
        for name, rows in zip(self._names, split_by(question), strict=True):
            kind = KINDS[self.answers["kind"].iloc[rows[0]]]
            if len(pd.unique(self.item[rows])) >= FEWEST_TASKS:
                groups[name in opinions, name].append(rows)
            else:
                pool = kind.pool(self.answers["label"].iloc[rows], self._order(name))
                groups[name in opinions, kind, pool].append(rows)
        for (opinion, *_), members in groups.items():
            yield np.concatenate(members), opinion

    def _order(self, name: Hashable) -> list | None:
        """The points of a question's scale, where the user gave them."""
        scale = self._scale
        if isinstance(scale, Mapping):  # a job's only question has no name, and "" is any other
            only = next(iter(scale.values()), None)
            scale = only if name is None else scale.get(name, scale.get(""))
        return None if scale is None else list(scale)

    def _encode(self, rows: Rows, opinion: bool) -> Question:
        task, items = _renumber(self.item[rows], len(self.items))
        worker, workers = _renumber(self.worker[rows], len(self.workers))
        name_of_task, names = _renumber(self._name_of_item[items], len(self._names))
        answers = self.answers.iloc[rows]
        known = self._gold[self._gold.index.isin(items) & (not opinion)]
        kind = KINDS[answers["kind"].iloc[0]]
        known = known.set_axis(items.searchsorted(known.index))
        encoded = kind.encode(_with_codes(answers, task), known, self._order(self._names[names[0]]))
        gold = np.full(len(items), -1)
        gold[known.index] = encoded.gold
        return kind(
            task=task,
            worker=worker,
            answer=encoded.answer,
            gold=gold,
            options=encoded.options,
            opinion=opinion,
            names=self._names[names],
            name_of_task=name_of_task,
            rows=rows,
            items=items,
            workers=workers,
        )


def _with_codes(answers: pd.DataFrame, task: np.ndarray) -> pd.DataFrame:
    coded = answers.copy(deep=False)
    coded["task"] = pd.Series(task, answers.index, copy=False)
    return coded


def _renumber(keys: np.ndarray, limit: int) -> tuple[np.ndarray, np.ndarray]:
    renumbered, used = compact(keys, limit)
    return keys if len(used) == limit else renumbered, used  # a large job can spare no copy
