"""Prepared answers as the codes that the model works on."""

from collections import defaultdict
from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from itertools import chain

import numpy as np
import pandas as pd

from crowdtell.schema import behavior_columns

from ..encoding import codes, compact, one_hot
from ..model import Behaviors, Question
from ..preparation import Prepared
from ..sets import encode_sets
from .opinions import Opinion, find_opinions

FEWEST_TASKS = 20
READING = ("seconds", "view_seconds")
NOT_CONDUCT = ("chars", "lost_events")  # the one is the task's, and the other the network's
SEVERAL = object()

Rows = np.ndarray | slice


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
        question, names = np.zeros(0, np.intp), pd.Index([None])
        if "question" in answers:
            question, names = codes(answers["question"])
            self.item, keys = compact(task * len(names) + question, len(tasks) * len(names))
            self.items = pd.MultiIndex.from_arrays(
                [tasks[keys // len(names)], names[keys % len(names)]]
            )
        self.tasks = len(tasks)
        gold = prepared.gold
        self._gold = gold.set_axis(self.items.get_indexer(gold.index) if len(gold) else [])
        self._group = np.zeros(len(task), np.int32)
        self.asked: list[Asked] = []
        opinions = find_opinions(prepared, names, opinion)
        for name, rows, is_opinion in self._groups(question, names, opinions):
            self._group[rows] = len(self.asked)
            self.asked.append(self._ask(name, rows, is_opinion))
        self.factual = [asked for asked in self.asked if not asked.opinion]

    def behaviors(self) -> Behaviors:
        group = self._group.astype(np.intp)
        for name in ("input_mode", "variant"):
            if name in self.answers:
                code, values = self.answers[name].factorize(use_na_sentinel=False)
                group, _ = compact(group * len(values) + code, (group.max() + 1) * len(values))
        return Behaviors(self._behavior_columns(), self.item, self.worker, group)

    def _behavior_columns(self) -> Iterator[tuple[str, np.ndarray]]:
        for name in sorted(behavior_columns(self.answers.columns)):
            values = self.answers[name].to_numpy(float, na_value=np.nan)
            if name in READING and "chars" in self.answers:
                yield f"{name}_per_char", values / self.answers["chars"].clip(1).to_numpy(float)
            if name not in NOT_CONDUCT:
                yield name, values

    def _groups(
        self, question: np.ndarray, names: pd.Index, opinions: list[bool]
    ) -> Iterator[tuple[Hashable, Rows, bool]]:
        """Each question's rows. Those with too few tasks to learn from are fitted together."""
        if len(names) == 1:
            yield None, slice(None), opinions[0]
            return
        rows = np.split(question.argsort(kind="stable"), np.bincount(question).cumsum()[:-1])
        groups = defaultdict(list)
        for code, own in enumerate(rows):
            kind = self.answers["kind"].iloc[own[0]]
            alone = len(pd.unique(self.item[own])) >= FEWEST_TASKS
            groups[kind, opinions[code], code if alone else None].append(code)
        for (_, opinion, _), members in groups.items():
            name = names[members[0]] if len(members) == 1 else SEVERAL
            yield name, np.concatenate([rows[code] for code in members]), opinion

    def _ask(self, name: Hashable, rows: Rows, opinion: bool) -> Asked:
        task, items = _renumber(self.item[rows], len(self.items))
        worker, workers = _renumber(self.worker[rows], len(self.workers))
        given = self.answers["label"].iloc[rows]
        known = self._gold[self._gold.index.isin(items) & (not opinion)]
        multi = self.answers["kind"].iloc[rows].iloc[0] == "multi"
        if multi:
            answer, options, labels = encode_sets(chain(given, known))
            answer, truth = np.split(answer, [len(task)])
        else:
            unchosen = known[~known.isin(given.unique())] if len(known) else known
            answer, labels = codes(pd.concat([given, unchosen]) if len(unchosen) else given)
            answer = answer[: len(task)]
            options = one_hot(np.arange(len(labels)), len(labels))
            truth = labels.get_indexer(pd.Index(known))
        gold = np.full(len(items), -1)
        gold[items.searchsorted(known.index)] = truth
        mixed = name is SEVERAL
        question = Question(task, worker, answer, options, gold, multi, mixed, rows, workers)
        return Asked(None if mixed else name, question, labels, items, opinion)


def _renumber(keys: np.ndarray, limit: int) -> tuple[np.ndarray, np.ndarray]:
    renumbered, used = compact(keys, limit)
    return keys if len(used) == limit else renumbered, used  # a large job can spare no copy
