"""Two views of the same answers, joined into calibrated probabilities."""

import numpy as np
from scipy.special import expit

from ..prior import Prior
from ..question import Estimate, Question, one_hot
from .candidates import Candidates
from .confusions import Confusions
from .entries import Entries
from .leanings import Leanings

# Fitted to real crowds by benchmarks/model_constants.py.
CONFUSIONS, CONFUSIONS_POWER = 0.72, -0.86
LEANINGS, LEANINGS_POWER = 1.28, 0.34
SPREAD, USUAL_SPREAD = 1.48, 0.34
DECIMALS = 9  # sums in another order differ beyond this, which must not settle a tie


class SingleChoice:
    def __init__(self, question: Question) -> None:
        self.question = question
        self.candidates = candidates = Candidates(question)
        entries = Entries(candidates, question)
        votes = candidates.tally(_head_start(question))
        shares = candidates.with_gold(votes / votes.sum(axis=0))
        self.confusions, self.leanings = Confusions(entries, shares), Leanings(entries, shares)

    def fit(self, prior: Prior, rounds: int) -> None:
        """Go on from where the last call ended."""
        for done in range(rounds):
            self.confusions.step(prior, learn=done % 6 == 2)
            self.leanings.step(prior, self.confusions.trust(prior))

    def estimate(self, tilt: np.ndarray) -> Estimate:
        """`tilt` adds to each answer's log-odds of being right."""
        candidates, answers = self.candidates, self.question.answers
        odds, margins = self.evidence()
        shared = answers > 1
        gain = np.exp(SPREAD * (self.spread() - USUAL_SPREAD) * shared)
        scores = CONFUSIONS * answers**CONFUSIONS_POWER * odds
        scores += LEANINGS * answers**LEANINGS_POWER * shared * margins
        tilts = candidates.tally(tilt)
        tilts = (2 * tilts - tilts.sum(axis=0)) / np.sqrt(answers)
        beliefs = expit(gain * scores + tilts) * candidates.real
        return self.read(candidates.with_gold(beliefs / beliefs.sum(axis=0)))

    def read(self, beliefs: np.ndarray) -> Estimate:
        candidates, question = self.candidates, self.question
        labelled = candidates.label < candidates.classes
        ranked = beliefs.round(DECIMALS) + candidates.votes * 10.0 ** (-DECIMALS - 4)
        top = np.where(labelled, ranked, -1).argmax(axis=0), np.arange(candidates.tasks)
        right = beliefs.ravel()[candidates.chosen]
        shares = np.bincount(candidates.label[top], minlength=candidates.classes) / candidates.tasks
        chosen = one_hot(candidates.label[top], candidates.classes)
        return Estimate(chosen, beliefs[top], right, right, shares[question.answer])

    def evidence(self) -> tuple[np.ndarray, np.ndarray]:
        """Each candidate against the rest: its log-odds in one view, its margin in the other."""
        view = self.confusions
        odds = _against_rest(view.scores + view.log_copies, np.logaddexp)
        leanings = np.where(self.candidates.real, self.leanings.scores, -1)
        return odds.clip(-1e4, 1e4), _against_rest(leanings, np.maximum)

    def spread(self) -> float:
        """How much of being right is down to the worker: the root of an intraclass correlation.

        Errors that belong to workers cancel out. Those that belong to tasks are shared, and do not.
        """
        checked = self.question.checked[self.question.task]
        worker = self.question.worker[checked]
        right = self.confusions.beliefs.ravel()[self.candidates.chosen[checked]]
        crowd = self.confusions.accuracy
        off, others = right - crowd, np.bincount(worker) - 1
        products = np.bincount(worker, off) ** 2 - np.bincount(worker, off**2)
        shared = (products / others.clip(1)).sum() / (crowd * (1 - crowd))
        return np.sqrt(np.clip((shared + 50 * USUAL_SPREAD**2) / (len(off) + 50), 0.04, 0.3))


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
