"""Each respondent's evidence of inattention, from their answers and their fastest page."""

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np
from scipy.special import expit, logit

from ...constants import FEW, STATE_SHARES, SURE
from ...phrases import count
from ..base import Labelling
from ..fitting import CARELESS, CERTAIN, Estimate, Prior
from ..intervals import score_columns
from . import styles
from .attentive import attentive_log_likelihood
from .indices import indices
from .mixture import Inattention, find_inattention
from .speed import fastest_page

if TYPE_CHECKING:
    from .question import Survey

ROUNDS = 4
FEWEST_RESPONDENTS = 20  # to learn how attentive people answer
STYLES = {
    styles.RANDOM: "Answers look random: they do not fit together as other respondents' do",
    styles.PARTLY: "Answers to related items fit together far less than other respondents' do",
    styles.STRAIGHT: "Answered in straight lines, with the same answer up to {run} times in a row",
    styles.PATTERN: "Answers repeat in a pattern that ignores what the items say",
    styles.COMMONEST: "Gave the commonest answer to {commonest:.0%} of the items",
    styles.LATE: "Answers fit together at first, and stop doing so partway through",
}


class SurveyModel:
    def __init__(self, question: "Survey") -> None:
        self.question, self.sheet = question, question.scales.sheet
        self.respondents, self.at_chance = len(question.workers), False
        self.fastest = np.full(self.respondents, np.nan)
        if question.seconds is not None:
            self.fastest = fastest_page(question.seconds)

    def fit(self, prior: Prior) -> Estimate:
        attentive = np.ones(self.respondents)
        evidence, self.style = np.zeros(self.respondents), np.zeros(self.respondents, int)
        if self.respondents >= FEWEST_RESPONDENTS:
            for _ in range(ROUNDS):
                found = self._inattention(attentive)
                attentive = expit(-found.log_odds) + 1e-6
            careless = expit(found.log_odds).sum() + FEW * STATE_SHARES[CARELESS]
            evidence = found.held_against - logit(careless / (self.respondents + FEW))
            self.style = found.style
            self.at_chance = self.sheet.at_chance(attentive)
        if self.at_chance:  # then attending looks like guessing, and only patterns stand out
            evidence *= (attentive < 1 - SURE) & (self.style != styles.RANDOM)
        log_likelihood = np.zeros((self.respondents, 3))
        log_likelihood[:, CARELESS] = evidence.clip(-CERTAIN, CERTAIN)

        self.indices = indices(self.question.scales, attentive)
        if self.question.seconds is not None:
            timed = np.isfinite(self.question.seconds).any(axis=1)
            total = np.where(timed, np.nansum(self.question.seconds, axis=1), np.nan)
            self.indices |= {"total_seconds": total, "fastest_page": self.fastest}
        commonest = self.sheet.points == self.sheet.shares(attentive).argmax(axis=1)
        self.commonest = commonest.sum(axis=1) / self.sheet.answered.sum(axis=1).clip(1)
        labelling = self._labelling(attentive)
        unknown = np.full(len(self.question.task), np.nan)
        return Estimate(labelling, unknown, unknown, unknown, log_likelihood, self.describe)

    def describe(self, respondent: int, verdict: str) -> str:
        items = count(int(self.sheet.answered[respondent].sum()), "item")
        if self.respondents < FEWEST_RESPONDENTS:
            return f"Answered {items}, but there are too few respondents to compare with"
        if self.at_chance and verdict != "exclude":
            return f"Answered {items}, but the respondents' answers cannot be told from guesses"
        if verdict == "keep":
            return f"Answers to {items} fit together as attentive respondents' do"
        reason = STYLES[self.style[respondent]].format(
            run=int(self.indices["longstring"][respondent]), commonest=self.commonest[respondent]
        )
        if self.style[respondent] == styles.PARTLY and verdict != "exclude":
            reason = f"Answers to {items} leave doubt whether they were given attentively"
        fastest = self.fastest[respondent]
        if fastest < 0.5:
            reason += f"; their fastest page took {fastest:.0%} of the usual time"
        return reason

    def _inattention(self, attentive: np.ndarray) -> Inattention:
        """Given each respondent's chance of attending so far."""
        own = attentive_log_likelihood(self.sheet, attentive)
        ratios = styles.log_likelihood_ratios(self.sheet, own, attentive)
        return find_inattention(ratios, self.sheet.answered.sum(axis=1), -np.log(self.fastest))

    def _labelling(self, attentive: np.ndarray) -> Labelling:
        """An item's score is the mean of the attentive, with the interval of a sample's mean."""
        items, weight = self.question.scales, attentive[:, None] * self.sheet.answered
        values, total = np.nan_to_num(items.values), weight.sum(axis=0)
        mean = (weight * values).sum(axis=0) / total
        error = np.sqrt((weight * (values - mean) ** 2).sum(axis=0)) / total
        columns = {}
        for name, column in score_columns(mean, error).items():
            columns[name] = np.full(self.question.tasks, np.nan)
            columns[name][items.tasks] = column
        return replace(self.question.tally(), columns=columns, worker_columns=self.indices)
