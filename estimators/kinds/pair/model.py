"""From the fit of scores and workers to labels, a ranking and reasons."""

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from scipy import sparse

from ...aggregators.pair.graph import Meetings
from ...phrases import count
from ..base import Labelling
from ..fitting import CAREFUL, CERTAIN, MISTAKEN, Estimate, Prior
from .guessing import all_guess
from .intervals import Uncertainty
from .judges import Judges
from .ranker import Ranker
from .tasks import TIED

if TYPE_CHECKING:
    from .question import Pair

OUTCOME_OF_CODE = np.array([1, -1, 0, np.nan])  # the last is for no gold
NEARLY_ALWAYS = 0.85


class PairModel:
    """The ranking takes time, so it comes with the second fit, unless `ranks` asks for it."""

    def __init__(self, question: "Pair", ranks: bool = False) -> None:
        self.question, self.ranks = question, ranks
        self.ranker = Ranker(question.comparisons, question.task, question.worker, question.met)
        self.ranker.judges.any_view = question.opinion
        self._reported: np.ndarray | None = None

    def fit(self, prior: Prior) -> Estimate:
        question, ranker = self.question, self.ranker
        gold = OUTCOME_OF_CODE[question.gold[question.task]] if question.gold.max() >= 0 else None
        ranker.fit(prior.weight, gold, self._from_elsewhere(prior))
        judges, graph = ranker.judges, question.comparisons.graph
        self._reported = judges.log_likelihood.clip(-CERTAIN, CERTAIN)

        ranking, inflation = self._ranking() if self.ranks else (None, np.ones(graph.size))
        self.ranks = True
        inflation = (inflation[graph.first] + inflation[graph.second]) / 2
        chances = ranker.tasks.probabilities(ranker.scores, ranker.weight, inflation)
        known = question.gold >= 0
        chances[known] = np.eye(3)[question.gold[known]]
        chosen = np.where(known, question.gold, self._unanimous_or(chances.round(9).argmax(axis=1)))
        credit = chances[question.task, question.answer]
        record = _Record(judges, np.sign(ranker.expected.round(9)) * question.comparisons.outcome)
        either = chances[~known, :TIED]
        guessing = all_guess(question.comparisons, question.task, prior.weight)
        chances[~known, :TIED] += guessing * (either.mean(axis=1)[:, None] - either)
        left, right = question.comparisons.names(question.options.pair)
        labelling = Labelling(
            question,
            chosen,
            chances[np.arange(len(chosen)), chosen],
            columns={"left": left.array, "right": right.array},
            probabilities=sparse.csr_array(chances),
            worker_columns={
                "reliability": judges.reliability,
                "side_bias": judges.bias,
                "own_taste": judges.dissent,
            },
            ranking=ranking,
        )
        ties = np.mean(chosen == TIED)
        chance_agreement = np.array([(1 - ties) / 2, (1 - ties) / 2, ties])
        return Estimate(
            labelling,
            credit,
            credit,
            chance_agreement,
            self._reported,
            record.describe,
            record.agreement(),
        )

    def _ranking(self) -> tuple[pd.DataFrame, np.ndarray]:
        question, ranker, prompt = self.question, self.ranker, self.question.options.prompt
        graph, pair = question.comparisons.graph, question.comparisons.pair
        prompts = Meetings(graph, pair, prompt[question.task]) if prompt.any() else None
        uncertainty = Uncertainty(ranker.scores, ranker.judges, question.met, prompts)
        answers = graph.degree(graph.by_pair(pair, np.ones(len(pair)))).astype(int)
        table = uncertainty.table().assign(answers=answers)
        return table.sort_values("rank", kind="stable"), uncertainty.inflation

    def _from_elsewhere(self, prior: Prior) -> np.ndarray | None:
        """The log prior of the states, less this question's own evidence, which is in `prior`."""
        if self._reported is None:
            return None
        return np.log(prior.states + 1e-300) - self._reported

    def _unanimous_or(self, chosen: np.ndarray) -> np.ndarray:
        """Scores do not overrule a task's workers, unless one of them is alone with two items
        that are the same in every task."""
        question, tasks = self.question, self.ranker.tasks
        keys = question.task * 3 + question.answer
        votes = np.bincount(keys, self.ranker.weight, question.tasks * 3).reshape(-1, 3)
        total = votes.sum(axis=1)
        unanimous = (votes.max(axis=1) > 0.9 * total) & (total > (0.3 if tasks.recur else 1.2))
        return np.where(unanimous, votes.argmax(axis=1), chosen)


class _Record:
    """By worker, how often they chose the item that the others favor, and how often the other."""

    def __init__(self, judges: Judges, agrees: np.ndarray) -> None:
        self.judges = judges
        self.same, self.other = (
            np.bincount(judges.worker, agrees == sign, judges.size).astype(int) for sign in (1, -1)
        )
        careful = judges.states[:, CAREFUL]
        self.usual = (careful @ self.same + 0.5) / (careful @ (self.same + self.other) + 1)

    def agreement(self) -> tuple[float, float, float]:
        """Two answers that agree count for each other, which doubles the variance."""
        decided = float(self.same.sum() + self.other.sum())
        return float(self.same.sum() - self.other.sum()) / 2, decided / 2, decided / 2

    def describe(self, worker: int, verdict: str) -> str:
        judges = self.judges
        answers, left, ties = (int(x[worker]) for x in (judges.answers, judges.left, judges.ties))
        times_chosen = {
            "the left item": left,
            "the right item": answers - left - ties,
            "a tie": ties,
        }
        commonest = max(times_chosen, key=times_chosen.__getitem__)
        times = times_chosen[commonest]
        if verdict != "keep" and times >= max(NEARLY_ALWAYS * answers, 5):
            return f"Chose {commonest} in {times:,} of {count(answers, 'comparison')}"
        same, decided = self.same[worker], self.same[worker] + self.other[worker]
        if not decided:
            return "Made no choice that could be checked against gold or other workers' choices"
        record = f"Chose the item that others favor in {same:,} of {count(decided, 'comparison')}"
        if verdict == "keep":
            own = judges.dissent[worker] > 0.5
            return f"{record}, with a consistent taste of their own" if own else record
        record += f", where careful workers do in {self.usual:.0%}"
        if verdict == "retrain" and judges.states[worker, MISTAKEN] > 0.5:
            return f"{record}, so they may have been choosing the worse item"
        if verdict == "exclude":
            return f"{record}, and showed no consistent taste of their own"
        return f"{record}, which leaves room for doubt either way"
