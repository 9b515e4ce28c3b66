"""A comparison: which of two items is better, or a tie."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy import sparse

from ...aggregators.pair.comparisons import SIDES, TIE, Comparisons
from ...aggregators.pair.graph import Meetings
from ...encoding import count_alike
from ...phrases import count, quote, some
from ...reliability import Disagreement, paired
from ..base import Encoded, Labelling, Outcomes, Question
from ..fitting import Model, Prior
from ..mistakes import Mistakes
from ..single import SingleChoice
from . import table
from .choices import read_choices
from .model import PairModel
from .tasks import FIRST, SECOND, TIED

CODE_OF_OUTCOME = np.array([TIED, FIRST, SECOND])
MOST_PAIRS_OF_ANSWERS = 2_000_000
SWAPPED = np.array([SECOND, FIRST, TIED])


@dataclass(frozen=True)
class Design:
    """pair: by task. prompt: by task, a code that tasks on one prompt share."""

    comparisons: Comparisons
    pair: np.ndarray
    prompt: np.ndarray
    unused_gold: list


class Pair(Question):
    """Answers and chosen labels are FIRST, SECOND or TIED, whichever side an item was on."""

    kind = table.KIND
    method = (
        "a Bradley-Terry model with ties (Davidson, 1970) and each worker's reliability and bias "
        "toward one side, with intervals that allow for workers' tastes and for repeated prompts"
    )
    verbatim = True
    ranks = True
    has_camps = False
    options: Design

    @classmethod
    def arrange(cls, answers: pd.DataFrame, notes: list[str]) -> pd.DataFrame:
        return table.arrange(answers, notes)

    @classmethod
    def encode(cls, answers: pd.DataFrame, gold: pd.Series, order: Sequence | None) -> Encoded:
        comparisons, task = Comparisons.read(answers), answers["task"].to_numpy()
        row = np.zeros(task.max() + 1, np.intp)  # one of each task's
        row[task] = np.arange(len(task))
        pair = comparisons.pair[row]
        # Where two items meet in several tasks, each task is a prompt of its own.
        recur = len(row) > len(comparisons.graph.first)
        prompt = np.arange(len(row)) if recur else np.zeros(len(row), np.intp)
        if table.PROMPT in answers:
            given, names = pd.factorize(answers[table.PROMPT], sort=True)
            shared = pd.Series(given).groupby(task).max().to_numpy()
            prompt = np.where(shared < 0, len(names) + prompt, shared)
        first, second = comparisons.names(pair[gold.index.to_numpy(np.intp)])
        known = pd.DataFrame({"left": first, "right": second, "label": gold.to_numpy()})
        truth = read_choices(known, sides=False)
        unread = np.isnan(truth)
        codes = np.where(unread, -1, CODE_OF_OUTCOME[np.nan_to_num(truth).astype(int)])
        design = Design(comparisons, pair, prompt, list(gold[unread].unique()))
        return Encoded(CODE_OF_OUTCOME[comparisons.outcome], codes, design)

    @classmethod
    def pool(cls, labels: pd.Series, order: Sequence | None) -> Hashable:
        """Never with another, as each question has a ranking of its own."""
        return object()

    @property
    def comparisons(self) -> Comparisons:
        return self.options.comparisons

    @cached_property
    def met(self) -> Meetings:
        """Of workers with items."""
        return Meetings(self.comparisons.graph, self.comparisons.pair, self.worker)

    @cached_property
    def checked(self) -> np.ndarray:
        """Other pairs with the same items check an answer too."""
        graph, pair = self.comparisons.graph, self.options.pair
        seen = graph.degree(graph.by_pair(pair, self.answers))
        return (np.minimum(seen[graph.first], seen[graph.second])[pair] > 1) | (self.gold >= 0)

    def compared(self, weight: np.ndarray) -> np.ndarray:
        own = self.met.total(weight)
        others = np.bincount(self.met.item, own)[self.met.item] - own > 0.5
        return (others[self.met.first] & others[self.met.second]) | (self.gold >= 0)[self.task]

    def for_copies(self) -> Self:
        """Without a worker's repeats, which are no new evidence; in a large job, on some tasks."""
        order, taken = np.random.default_rng(0).permutation(self.tasks), np.zeros(self.tasks, bool)
        cost = np.minimum(self.answers, len(self.workers)) ** 2
        taken[order] = cost[order].cumsum() < MOST_PAIRS_OF_ANSWERS
        kept = taken[self.task]
        if kept.any():
            kept[kept] = count_alike(self.task[kept], self.worker[kept]) == 0
        # Workers are numbered without gaps, so one who has no answer left gets one back.
        rows = np.flatnonzero(np.bincount(self.worker, kept)[self.worker] == 0)
        rows = rows[np.lexsort((self.answer[rows], self.task[rows]))]
        kept[rows[np.unique(self.worker[rows], return_index=True)[1]]] = True
        return self.with_only(kept)

    def with_only(self, kept: np.ndarray) -> Self:
        if kept.all():
            return self
        design = replace(self.options, comparisons=self.comparisons.take(kept))
        return replace(super().with_only(kept), options=design)

    def decode(self, chosen: np.ndarray) -> Sequence:
        items, graph, pair = self.comparisons.items, self.comparisons.graph, self.options.pair
        item = np.choose(chosen, [graph.first[pair], graph.second[pair], len(items)])
        if (chosen == TIED).any():
            items = items.append(pd.Index([TIE]))
        return items.array.take(item)

    def model(self) -> Model:
        return PairModel(self)

    def opinion_model(self) -> Model:
        """The ranking is the crowd's view already."""
        return PairModel(self, ranks=True)

    def tally(self) -> Labelling:
        return self.opinion_model().fit(Prior.flat(self)).labelling

    def aggregate(self, method: str) -> Labelling:
        """The classic methods know no items, so they give the label and the model the ranking."""
        fields: dict[str, Any] = self.fields() | {"options": self.outcomes().labels}
        voted = SingleChoice(**fields).aggregate(method)
        return replace(
            self.tally(),
            chosen=voted.chosen,
            confidence=voted.confidence,
            probabilities=voted.probabilities,
        )

    def matches(self, chosen: np.ndarray, task: np.ndarray, answer: np.ndarray) -> np.ndarray:
        return chosen[task] == answer

    def classes(self, chosen: np.ndarray) -> np.ndarray:
        return (chosen == TIED).astype(int)

    def mistakes(self, chosen: np.ndarray) -> Mistakes:
        """None: the items differ from task to task."""
        return Mistakes()

    def outcomes(self) -> Outcomes:
        """The sides are those of the labels table."""
        return Outcomes(sparse.eye_array(3, format="csr"), pd.Index([*SIDES, TIE]))

    def disagreement(self, counts: sparse.csr_array) -> Disagreement:
        """Against every task in both orders, as it is an accident which item is the first."""
        found, counts = super().disagreement(counts), paired(counts)
        totals = counts.sum(axis=0)
        alike = counts @ (totals + totals[SWAPPED]) / 2
        return found._replace(overall=2 * (found.sizes * totals.sum() - alike))

    def label_counts(self, chosen: np.ndarray) -> list[tuple[Any, int]]:
        return list(pd.Series(self.decode(chosen)).value_counts().items())

    def notes(self) -> list[str]:
        where, notes = "" if self.name is None else f" in {quote(self.name)}", []
        if (groups := self.comparisons.graph.group.max() + 1) > 1:
            notes.append(
                f"The items{where} fall into {count(groups, 'group')} that were never compared "
                "with each other. Compare scores only within a group."
            )
        names = self.comparisons.items.map(str).str.normalize("NFKC").str.casefold()
        if len(respelled := self.comparisons.items[names.duplicated(keep=False)]):
            notes.append(
                f"Kept apart items{where} that differ only in case or form: {some(respelled)}."
            )
        if unused := self.options.unused_gold:
            notes.append(
                f"Did not use the gold{where} that is neither of its task's items nor "
                f"{TIE!r}: {some(unused)}."
            )
        return notes
