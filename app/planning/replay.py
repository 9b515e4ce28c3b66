"""Run the spending rule on a finished job's answers, handing them over only as it asks."""

from collections.abc import Iterator
from math import floor, inf

import pandas as pd

from crowdtell.estimators.analysis import Analysis, analyze
from crowdtell.estimators.spending import MAX_ANSWERS, worth_another_answer


class Replay:
    """Each task's answers come in a random order. The rule never sees the unused ones."""

    def __init__(self, answers: pd.DataFrame, seed: int = 0) -> None:
        self._answers = answers.sample(frac=1, random_state=seed, ignore_index=True)
        self._turn = self._answers.groupby("task").cumcount().to_numpy()
        self._task, self._tasks = pd.factorize(self._answers["task"])
        self._supply = pd.Series(self._task).value_counts().sort_index().to_numpy()

    def fixed(self, answers_per_task: int) -> pd.DataFrame:
        return self._answers[self._turn < answers_per_task]

    def adaptive(
        self,
        *,
        target: float | None = None,
        budget: float = inf,
        max_answers: int = MAX_ANSWERS,
        min_priority: float | None = None,
        step: float = 0.125,
        coarse_from: float = inf,
    ) -> Iterator[Analysis]:
        """One answer for every task, then a refit after each round of `step` answers per task.

        From `coarse_from` answers per task, a round is one answer per task, which saves refits.
        """
        bought = self._supply.clip(max=1)
        while True:
            result = analyze(self._answers[self._turn < bought[self._task]])
            yield result
            wanted = worth_another_answer(result, target, max_answers, min_priority).index
            chosen = self._tasks.get_indexer(wanted)
            chosen = chosen[bought[chosen] < self._supply[chosen]]
            size = len(bought) * (step if bought.mean() < coarse_from else 1)
            # Rounds end on multiples of `step`, so that one run gives the whole curve.
            end = min(int(size * floor((bought.sum() + 1) / size + 1)), budget)
            chosen = chosen[: int(max(end - bought.sum(), 0))]
            if not len(chosen):
                return
            bought[chosen] += 1
