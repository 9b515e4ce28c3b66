"""Methods side by side: as the crowd is, with fewer answers per task, and with spammers added."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial

import numpy as np
import pandas as pd

from crowdtell import estimators
from crowdtell.estimators.aggregators.methods import AGGREGATORS, make_aggregator, method_name
from crowdtell.estimators.aggregators.multi.rakel import RAkEL
from crowdtell.estimators.metrics import score_labels
from crowdtell.schema import REQUIRED

from .crowds import Crowd
from .parallel import Fit, Runner

DEFAULT = "default"  # the model of `analyze`
RAKEL_PAPER = (
    "label-powerset-majority-vote",
    "binary-relevance-majority-vote",
    "binary-relevance-dawid-skene",
    "label-powerset-dawid-skene",
    "binary-relevance-glad",
    "rakel-dawid-skene",
    "rakel-glad",
)
THRESHOLDS = (0, 0.2, 0.5, 0.8)
ANSWERS_PER_TASK = (1, 2, 3, 5, 7, 10, 20)
SPAMMERS = (0, 1, 2, 3, 5, 10)
ANSWERS_UNDER_SPAM = 7


@dataclass(frozen=True)
class Comparison:
    """Each experiment gives one row of scores for each seed, level, method and RAkEL threshold.

    `crowd` makes the crowd of a seed. No method ever sees its truth.
    """

    crowd: Callable[[int], Crowd]
    seeds: int = 5
    methods: Sequence[str] = ()
    thresholds: Sequence[float] = THRESHOLDS
    runner: Runner = field(default_factory=Runner)

    def as_collected(self) -> pd.DataFrame:
        return self._run("level", [0], lambda crowd, *_: crowd).drop(columns="level")

    def by_answers(self, levels: Sequence[int] | None = None) -> pd.DataFrame:
        most = self.crowd(0).answers_per_task
        levels = levels or [*(n for n in ANSWERS_PER_TASK if n < most), most]
        return self._run("answers_per_task", levels, Crowd.thinned)

    def by_spammers(
        self, levels: Sequence[int] | None = None, answers_per_task: int = ANSWERS_UNDER_SPAM
    ) -> pd.DataFrame:
        def change(crowd: Crowd, spammers: int, seed: int) -> Crowd:
            return crowd.thinned(answers_per_task, seed).spammed(spammers, seed)

        return self._run("spammers", levels or SPAMMERS, change)

    def _run(
        self, name: str, levels: Sequence[int], change: Callable[[Crowd, int, int], Crowd]
    ) -> pd.DataFrame:
        methods, levels = self._method_names(), sorted(set(levels))

        def fits() -> Iterator[Fit]:
            for seed in range(self.seeds):
                whole = self.crowd(seed)
                for level in levels:
                    crowd, where = change(whole, level, seed), {"seed": seed, name: level}
                    for method in methods:
                        yield where, partial(_score, crowd, method, self.thresholds)

        scores = self.runner.run(fits(), self.seeds * len(levels) * len(methods))
        return scores.dropna(axis="columns", how="all")

    def _method_names(self) -> list[str]:
        usual = (DEFAULT, *(RAKEL_PAPER if self.crowd(0).has_sets else AGGREGATORS))
        names = (name.strip().lower() for name in self.methods or usual)
        return list(dict.fromkeys(n if n == DEFAULT else method_name(n) for n in names))


def _score(crowd: Crowd, method: str, thresholds: Sequence[float]) -> pd.DataFrame:
    rows = [
        {"method": method, "threshold": threshold}
        | score_labels(labels, crowd.truth, len(crowd.options))
        for threshold, labels in _labels(crowd, method, thresholds)
    ]
    return pd.DataFrame(rows)


def _labels(
    crowd: Crowd, method: str, thresholds: Sequence[float]
) -> list[tuple[float, pd.Series]]:
    if method == DEFAULT:
        return [(np.nan, estimators.analyze(crowd.answers).labels["label"])]
    model = make_aggregator(method, crowd.has_sets).fit(crowd.answers[list(REQUIRED)])
    if isinstance(model, RAkEL):
        return [(float(at), model.labels_above(at)) for at in sorted(set(thresholds))]
    return [(np.nan, model.labels_)]
