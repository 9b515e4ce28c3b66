"""From the fit of raters to each task's score, label and interval, on the raters' own scale."""

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np
from scipy import sparse
from scipy.special import ndtr

from ...constants import FAIR_SHARE
from ...encoding import count_pairs
from ..base import Labelling
from ..fitting import CAREFUL, CARELESS, CERTAIN, MISTAKEN, Estimate, Prior
from ..intervals import Z_90
from .agreement import Closeness
from .raters import Raters
from .transform import Transform
from .usage import Usage
from .views import second_view

if TYPE_CHECKING:
    from .question import Rating

RATED = -1
# A label: a value of the scale, or else `other`, the code of an answer such as "don't know".
CHOSEN = np.dtype([("value", float), ("other", np.intp)])
NODES, SHARES = np.array([-1, 0, 1]) * 3**0.5, np.array([1, 4, 1]) / 6  # Gauss-Hermite


class RatingModel:
    def __init__(self, question: "Rating") -> None:
        self.question, self.scale = question, question.options
        values = question.values
        self.rated = np.isfinite(values)
        self.values = values[self.rated]
        self.task, self.worker = question.task[self.rated], question.worker[self.rated]
        self.gold = np.where(question.gold < 0, np.nan, self.scale.values[question.gold])
        self.transform = Transform(self.values, self.task, self.worker)
        sizes = question.tasks, len(question.workers)
        self.raters = Raters(self.task, self.worker, self.transform.ratings, sizes)
        self._reported: np.ndarray | None = None

    def fit(self, prior: Prior) -> Estimate:
        raters, weight = self.raters, (prior.weight * np.exp(prior.shift / 2))[self.rated]
        gold = np.interp(self.gold, *self.transform.means(raters.scatter)[::-1])
        raters.fit(weight, self._from_elsewhere(prior), gold)

        curve = self.transform.means(raters.scatter)
        center, deviation = raters.scores()
        score = SHARES @ np.interp(center + NODES[:, None] * deviation, *curve)
        deviation = np.hypot(deviation, raters.attenuation())
        low, high = (np.interp(center + z * deviation, *curve) for z in (-Z_90, Z_90))
        usage = Usage(self.question, raters, self.transform, curve)
        noise = raters.scatter * self.transform.deviation
        low = np.minimum(low, self.scale.before_rounding(low, noise))
        high = np.maximum(high, self.scale.before_rounding(high, noise))
        known, unrated = np.isfinite(self.gold), np.bincount(self.task, minlength=len(low)) == 0
        columns = {
            name: np.where(known, self.gold, np.where(unrated, np.nan, values))
            for name, values in (("score", score), ("score_low", low), ("score_high", high))
        }

        def below(values: np.ndarray, task: np.ndarray | slice = slice(None)) -> np.ndarray:
            """The probability that a task's true score is below a value."""
            standard = np.interp(values, *curve[::-1], left=-np.inf, right=np.inf)
            estimated = ndtr((standard - center[task]) / deviation[task])
            return np.where(known[task], self.gold[task] < values, estimated)

        self._reported = self._evidence(usage.one_rating, weight)
        corrected, close = usage.corrected(), self.scale.tolerance
        near = below(corrected + close, self.task) - below(corrected - close, self.task)
        right = np.full(len(self.rated), near.mean())  # "don't know" is neither right nor wrong
        right[self.rated] = near

        value, probabilities = self._unanimous_or(self.scale.nearest(columns["score"])), None
        if (points := self.scale.points) is None:
            confidence = below(value + close) - below(value - close)
        else:
            edges = np.concatenate([[-np.inf], (points[1:] + points[:-1]) / 2, [np.inf]])
            chances = np.diff(below(edges[:, None]), axis=0).T
            confidence = chances[np.arange(len(value)), points.searchsorted(value)]
            probabilities = sparse.csr_array(chances.round(9))
        chosen = np.zeros(len(value), CHOSEN)
        chosen["value"], chosen["other"] = value, RATED
        self._mark_unrated(chosen, confidence)
        labelling = Labelling(
            self.question, chosen, confidence, columns, probabilities, usage.columns()
        )
        chance_agreement = self._chance_agreement(score)
        return Estimate(labelling, right, right, chance_agreement, self._reported, usage.describe)

    def _from_elsewhere(self, prior: Prior) -> np.ndarray | None:
        """The log prior of the states, less this question's own evidence, which is in `prior`."""
        if self._reported is None:
            return None
        outside = np.log(prior.states + 1e-300) - self._reported
        shares = self.raters.shares  # a reversed scale here says nothing of one elsewhere
        outside[:, MISTAKEN] = outside[:, CAREFUL] + np.log(shares[MISTAKEN] / shares[CAREFUL])
        return outside

    def _unanimous_or(self, values: np.ndarray) -> np.ndarray:
        """Raters who all give one point are not overruled by what is known of their biases."""
        question = self.question
        lowest, highest = np.full((2, question.tasks), [[np.inf], [-np.inf]])
        np.minimum.at(lowest, self.task, self.values)
        np.maximum.at(highest, self.task, self.values)
        unanimous = (
            (lowest == highest) & np.isnan(self.gold) & ((question.answers > 1) | question.lone)
        )
        return np.where(unanimous, lowest, np.nan_to_num(values, nan=self.scale.low))

    def _mark_unrated(self, chosen: np.ndarray, confidence: np.ndarray) -> None:
        """Where most workers gave no rating, what they gave in its place is the label."""
        question, unrated = self.question, ~self.rated
        if unrated.any():
            task, answer = question.task[unrated], question.answer[unrated]
            share = np.bincount(task, minlength=question.tasks) / question.answers
            tasks = np.flatnonzero((share > 0.5) & (question.gold < 0))
            chosen["other"][tasks] = count_pairs(task, answer).argmax(axis=1)[tasks]
            chosen["value"][tasks], confidence[tasks] = np.nan, share[tasks]
        tasks = np.flatnonzero((question.gold >= 0) & np.isnan(self.gold))
        chosen["other"][tasks], chosen["value"][tasks] = question.gold[tasks], np.nan
        confidence[question.gold >= 0] = 1

    def _chance_agreement(self, score: np.ndarray) -> np.ndarray:
        """By distinct answer, the share of all tasks whose score it is close to."""
        ranked, values, close = np.sort(score), self.scale.values, self.scale.tolerance
        near = ranked.searchsorted(values + close) - ranked.searchsorted(values - close)
        return near / len(ranked)

    def _evidence(self, one_rating: np.ndarray, weight: np.ndarray) -> np.ndarray:
        """Rating the other way round is a view, and no mistake, where a fair share of raters do."""
        evidence, raters = self.raters.log_likelihood.copy(), self.raters.states.sum(axis=0)
        # Nearly always giving one rating is common among the careless. The careful may do it too.
        careful = 1 - self.raters.states[:, CARELESS]
        usual = (careful @ one_rating + 0.5) / (careful.sum() + 5)
        evidence[one_rating, CARELESS] += max(np.log(0.5 / usual), 0)
        share = raters[MISTAKEN] / (raters.sum() - raters[CARELESS] + 1e-9)
        camp = share >= FAIR_SHARE and raters[MISTAKEN] > 1.5 and np.isnan(self.gold).all()
        if camp or self.question.opinion:
            evidence[:, CAREFUL] = np.logaddexp(
                evidence[:, CAREFUL] + np.log1p(-share),
                evidence[:, MISTAKEN] + np.log(share + 1e-9),
            )
            evidence[:, MISTAKEN] = -np.inf
        if self.question.opinion:
            if not self._raters_agree():
                return np.zeros_like(evidence)
            shared = self.raters.log_likelihood[:, CARELESS] + second_view(self.raters, weight)
            evidence[:, CAREFUL] = np.logaddexp(evidence[:, CAREFUL], shared + np.log(FAIR_SHARE))
        return (evidence - evidence.max(axis=1, keepdims=True)).clip(-CERTAIN)

    def _raters_agree(self) -> bool:
        """Beyond chance. Otherwise no one can be seen to follow the tasks, or not to."""
        closeness = Closeness.of(self.task, np.unique(self.values, return_inverse=True)[1])
        return closeness is not None and closeness.beyond_chance


class WithClasses(RatingModel):
    """Scores and verdicts as for any rating, and labels from the model of a single choice."""

    def __init__(self, question: "Rating") -> None:
        super().__init__(question)
        self.classes = question.as_choice().model()

    def fit(self, prior: Prior) -> Estimate:
        scored, voted = super().fit(prior), self.classes.fit(prior)
        labelling = self.question.with_labels(scored.labelling, voted.labelling)
        return replace(
            voted,
            labelling=labelling,
            log_likelihood=scored.log_likelihood,
            describe=scored.describe,
        )
