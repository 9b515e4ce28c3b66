"""Two views of the same answers, joined into calibrated probabilities."""

from typing import NamedTuple

import numpy as np
from scipy.special import expit

from ..base import ROUNDS, UNCHECKED, Estimate, Labelling, Prior, Question
from .candidates import Candidates
from .confusions import Confusions
from .entries import Entries
from .leanings import Leanings

LEAST_SPREAD, USUAL_SPREAD, MOST_SPREAD = 0.1, 0.14, 0.24
USUAL_STRENGTH = 8
FEW_CHECKED = 20  # tasks, at which the model's view of an unchecked answer counts half
DECIMALS = 9  # sums in another order differ beyond this, which must not settle a tie


class Blend(NamedTuple):
    """The weight of each view, and its power of a task's number of answers.

    The first view's power rises where workers differ, and where their confusions are pooled.

    benchmarks/accuracy/model_constants.py fits these to real crowds.
    """

    odds: float = 0.74
    odds_power: float = -0.88
    margin: float = 1.02
    margin_power: float = 0.29
    spread: float = 5.6
    pooling: float = 0.034

    def scores(
        self,
        odds: np.ndarray,
        margins: np.ndarray,
        answers: np.ndarray,
        spread: float,
        strength: float,
    ) -> np.ndarray:
        """Each candidate's log-odds against the rest. A lone answer has only the first view."""
        power = self.odds_power + self.spread * (spread - USUAL_SPREAD)
        power += self.pooling * np.log(strength / USUAL_STRENGTH)
        second = self.margin * answers**self.margin_power * (answers > 1)
        return self.odds * answers**power * odds + second * margins


BLEND = Blend()


class SingleModel:
    def __init__(self, question: Question) -> None:
        self.question = question
        self.candidates = candidates = Candidates(question)
        entries = Entries(candidates, question)
        votes = candidates.tally(_head_start(question))
        shares = candidates.with_gold(votes / votes.sum(axis=0))
        self.confusions = Confusions(entries, self._assume(shares, ~question.checked, 1))
        self.leanings = Leanings(entries, shares)
        self._rounds = iter(ROUNDS)

    def fit(self, prior: Prior) -> Estimate:
        """Go on from where the last call ended."""
        for done in range(next(self._rounds)):
            self.confusions.step(prior, learn=done % 6 == 2)
            self.leanings.step(prior, self.confusions.trust(prior))
        return self._estimate(prior.shift)

    def _estimate(self, tilt: np.ndarray) -> Estimate:
        """`tilt` adds to each answer's log-odds of being right."""
        candidates, answers = self.candidates, self.question.answers
        scores = BLEND.scores(*self.evidence(), answers, self.spread(), self.confusions.strength)
        tilts = candidates.tally(tilt)
        tilts = (2 * tilts - tilts.sum(axis=0)) / np.sqrt(answers)
        beliefs = expit((scores + tilts).clip(-20, 20)) * candidates.real
        beliefs = candidates.with_gold(beliefs / beliefs.sum(axis=0))
        ignorance = FEW_CHECKED / (FEW_CHECKED + self.question.checked.sum())
        unanimous = (candidates.votes.max(axis=0) == answers) & (self.question.gold < 0)
        beliefs = self._assume(beliefs, ~self.question.checked, ignorance)
        beliefs = self._assume(beliefs, unanimous & self.question.checked, ignorance**2)

        labelled = candidates.label < candidates.classes
        ranked = beliefs.round(DECIMALS) + candidates.votes * 10.0 ** (-DECIMALS - 4)
        ranked += candidates.votes * self.question.lone
        top = np.where(labelled, ranked, -1).argmax(axis=0), np.arange(candidates.tasks)
        right = beliefs.ravel()[candidates.cell]
        shares = np.bincount(candidates.label[top], minlength=candidates.classes) / candidates.tasks
        labelling = Labelling(self.question, candidates.label[top], beliefs[top])
        return Estimate(labelling, right, right, shares)

    def evidence(self) -> tuple[np.ndarray, np.ndarray]:
        """Each candidate against the rest: its log-odds in one view, its margin in the other."""
        view = self.confusions
        odds = _against_rest(view.scores + view.log_copies, np.logaddexp)
        leanings = np.where(self.candidates.real, self.leanings.scores, -1)
        return odds.clip(-1e4, 1e4), _against_rest(leanings, np.maximum)

    def spread(self) -> float:
        """The standard deviation, over the answers, of their workers' accuracy.

        Errors that belong to workers cancel out. Those that belong to tasks are shared, and do not.
        """
        checked = self.question.checked[self.question.task]
        right = self.confusions.beliefs.ravel()[self.candidates.cell] - self.confusions.accuracy
        lead, trials = (np.bincount(self.question.worker, x) for x in (right * checked, checked))
        variance = (lead**2 / trials.clip(1)).sum() / max(trials.sum(), 1)
        return np.clip(np.sqrt(variance), LEAST_SPREAD, MOST_SPREAD)

    def _assume(self, beliefs: np.ndarray, tasks: np.ndarray, weight: float) -> np.ndarray:
        """Move undisputed `tasks` toward what is assumed where nothing is known of the crowd."""
        given = self.candidates.votes[:, tasks] > 0
        rest = (
            (beliefs.mean(axis=1, keepdims=True) + 1e-3) * self.candidates.real[:, tasks] * ~given
        )
        wrong = (1 - UNCHECKED) ** np.sqrt(self.question.answers[tasks])
        assumed = (1 - wrong) * given + wrong * rest / rest.sum(axis=0)
        beliefs = beliefs.copy()
        beliefs[:, tasks] += weight * (assumed - beliefs[:, tasks])
        return beliefs


def _head_start(question: Question) -> np.ndarray:
    """Each answer's first weight: by its worker's record on gold, which can unseat a majority."""
    gold = question.gold[question.task]
    hits, tries = (np.bincount(question.worker, x) for x in (gold == question.answer, gold >= 0))
    return ((hits + 1) / (tries + 2))[question.worker] ** 3


def _against_rest(scores: np.ndarray, join: np.ufunc) -> np.ndarray:
    """Each row minus the join of all the other rows."""
    rest = np.full_like(scores, -np.inf)
    for order in (range(len(scores)), range(len(scores) - 1, -1, -1)):
        passed = scores[order[0]]
        for row in order[1:]:
            rest[row] = join(rest[row], passed)
            passed = join(passed, scores[row])
    return scores - rest
