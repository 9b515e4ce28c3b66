"""A large job's results after a few new answers, from the part of the job that they touch.

That part is analyzed without the new answers and with them. The change in each worker's log
probabilities is added to those of the last whole fit, so that what the part gets wrong cancels:
a difference estimator (Särndal, Swensson and Wretman 1992, section 6.3).
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from .analysis import Analysis
from .encoding import codes
from .evidence.history import Continued

SAMPLED_ANSWERS = 1000  # whose tasks are added, so that even the smallest part shows the crowd
MOST_PEERS = 50  # on one task, as everyone answers gold
LARGEST_PART = 1 / 8  # of the answers. It is analyzed twice, so a larger one would save little
FLAGS = ["collusion", "automation", "assisted"]


class Update(NamedTuple):
    """`result` holds for these `workers`, and for the tasks that have new answers. `answers` is
    how many each of those tasks has in it."""

    result: Analysis
    workers: pd.Index
    answers: pd.Series


class WholeFit:
    """What `update` needs of an analysis of all `answers`."""

    def __init__(self, answers: pd.DataFrame, result: Analysis) -> None:
        self.answers, self.workers, self._log_states = answers, result.workers, result.log_states
        self._questions = _described(result)
        predicted = "predicted_from" in result.summary or "machines" in result.summary
        questions = [each.question for each in result.labellings]
        self._divisible = not predicted and all(q.divisible and not q.opinion for q in questions)

    def can_update(self, workers: Sequence[str]) -> bool:
        """Whether these workers' answers are worth reading for `update`."""
        own = self.workers["answers"].reindex(pd.Index(workers)).sum()
        return self._divisible and own + SAMPLED_ANSWERS < LARGEST_PART * len(self.answers)

    def update(self, changed: pd.DataFrame, analyze: Callable[..., Analysis]) -> Update | None:
        """`changed` has all the answers, old and new, of the workers who have new ones.

        None means that a whole fit is needed.
        """
        if len(changed) and set(changed) != set(self.answers):
            return None
        workers = pd.Index(changed["worker"].unique())
        before = self._near(changed["task"], workers)
        if len(before) + len(changed) > LARGEST_PART * len(self.answers):
            return None
        after = pd.concat([before[~before["worker"].isin(workers)], changed], ignore_index=True)
        peers = self.workers.drop(workers, errors="ignore")
        without = analyze(before, history=Continued(peers))
        correction = (self._log_states - without.log_states).dropna()
        result = analyze(after.infer_objects(), history=Continued(peers, correction))
        if not _described(without) == _described(result) == self._questions:
            return None
        now, then = (x.groupby("task")["worker"].nunique() for x in (after, before))
        return Update(self._with_flags(result), workers, now[now != then.reindex(now.index)])

    @cached_property
    def _tasks(self) -> tuple[np.ndarray, pd.Index]:
        return codes(self.answers["task"], sort=False)

    def _near(self, tasks: pd.Series, workers: pd.Index) -> pd.DataFrame:
        """The answers to these tasks and to a sample of others."""
        task, ids = self._tasks
        wanted = np.zeros(len(ids) + 1, bool)  # the last is for tasks that are new
        wanted[ids.get_indexer(pd.Index(tasks))] = True
        wanted[task[:: max(len(task) // SAMPLED_ANSWERS, 1)]] = True
        near = self.answers.iloc[np.flatnonzero(wanted[task])]
        turn = near.groupby([key for key in ("task", "question") if key in near]).cumcount()
        return near[(turn < MOST_PEERS) | near["worker"].isin(workers)].reset_index(drop=True)

    def _with_flags(self, result: Analysis) -> Analysis:
        """A part seldom shows a ring, so the whole fit's flags stand."""
        earlier = self.workers[FLAGS].reindex(result.workers.index, fill_value="")
        flags = {x: np.where(earlier[x] != "", earlier[x], result.workers[x]) for x in FLAGS}
        return replace(result, workers=result.workers.assign(**flags))


def _described(result: Analysis) -> list[tuple]:
    """What was assumed of each question. A part can be read otherwise than the whole."""
    return [(x.question.name, x.question.kind, x.question.opinion) for x in result.questions]
