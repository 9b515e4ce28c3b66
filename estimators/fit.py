"""A whole job: every question alone, then again with all that is known of each worker."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from scipy.special import logit

from .constants import MARGIN, SURE_TO_ACT
from .encoding import compact
from .evidence.agreement import Agreement
from .evidence.attention import Attention
from .evidence.behavior import Link, learn_link
from .evidence.camps import find_camps
from .evidence.dependence import Copies, find_copies
from .evidence.pooling import pooling
from .evidence.record import Beta, Record
from .evidence.signals import Signals
from .evidence.states import corrected, or_careless, posterior
from .kinds import Estimate, Prior, Question
from .kinds.fitting import CAREFUL, CARELESS, Model
from .kinds.shares import state_shares


@dataclass(frozen=True)
class Fit:
    """The lists are by question, `right` by answer, the rest by worker.

    states: the probability of each state; `states_alone` is that without learned behavior.
    accuracy: the chance of a wholly right answer.
    chance_agreement: the credit that the worker's answers would earn if they were shuffled.
    """

    estimates: list[Estimate]
    copies: list[Copies]
    camps: list[np.ndarray]
    agreements: list[Agreement]
    right: np.ndarray
    record: Record
    states: np.ndarray
    states_alone: np.ndarray
    accuracy: Beta
    chance_agreement: np.ndarray
    link: Link
    attention: Attention


class _Questions:
    """A job's questions. Answers outside them count for nothing."""

    def __init__(self, questions: list[Question], worker: np.ndarray, signals: Signals) -> None:
        seen, most = ~signals.looks.unseen, signals.most_weight
        self.questions, self.worker, self.workers = questions, worker, int(worker.max()) + 1
        self.copies = [find_copies(question) for question in questions]
        self.weights = [
            copies.weights(question, seen[question.rows], most[question.rows])
            for question, copies in zip(questions, self.copies, strict=True)
        ]
        self.checked = self.join(
            q.compared(w) for q, w in zip(questions, self.weights, strict=True)
        ).astype(bool)

    def join(self, parts: Iterable[np.ndarray]) -> np.ndarray:
        """One array by answer, from one for each question."""
        values = np.zeros(len(self.worker))
        for question, part in zip(self.questions, parts, strict=True):
            if isinstance(question.rows, slice):
                return part
            values[question.rows] = part
        return values

    def record(self, credits: Iterable[np.ndarray]) -> Record:
        return Record(self.join(credits), self.worker, self.checked)

    def camps(self, estimates: list[Estimate]) -> list[np.ndarray]:
        """By question and worker, the evidence that they follow a camp, or 0."""
        camps = []
        for question, weight, estimate in zip(self.questions, self.weights, estimates, strict=True):
            own = estimate.log_likelihood
            careful = posterior(own, state_shares(own), np.zeros(len(own)))[:, CAREFUL]
            if question.has_camps:
                camps.append(find_camps(question.as_classes(), weight, careful))
            else:
                camps.append(np.zeros(len(own)))
        return camps

    def evidence(self, estimates: list[Estimate], camps: list[np.ndarray]) -> np.ndarray:
        """Worker by state, the log-likelihood of all their answers."""
        total = np.zeros((self.workers, 3))
        for question, estimate, follows in zip(self.questions, estimates, camps, strict=True):
            own = estimate.log_likelihood - estimate.log_likelihood[:, [CAREFUL]]
            camp = follows > 0
            own[camp, 1:] = np.minimum(own[camp, 1:], -follows[camp, None])
            total[question.workers] += own
        return total


def fit_job(questions: list[Question], worker: np.ndarray, signals: Signals) -> Fit:
    job, history = _Questions(questions, worker, signals), signals.history
    models = [question.model() for question in questions]
    first = _fit_answers_alone(job, models, signals)
    estimates = []
    for model, question, weight in zip(models, questions, job.weights, strict=True):
        own, shift = question.workers, first.link.log_odds_shift[question.rows]
        states = first.states[own]
        strength = pooling(question, weight, states[:, CAREFUL]) + history.accuracy.weight[own]
        estimates.append(
            model.fit(Prior(states, first.log_odds_ratio[own], strength, weight, shift))
        )
    del models  # their arrays are as long as the job

    states, states_alone = _final_states(job.evidence(estimates, first.camps), first.link, signals)
    attentive = states[:, CARELESS] < SURE_TO_ACT
    agreements = [
        Agreement(*e.agreement) if e.agreement else Agreement.among(q.as_classes(), attentive)
        for q, e in zip(questions, estimates, strict=True)
    ]
    estimates = [
        _cap_confidence_at_chance(estimate) if agreement.absent else estimate
        for estimate, agreement in zip(estimates, agreements, strict=True)
    ]
    exact = job.record(
        each.right if each.toward_accuracy is None else each.toward_accuracy for each in estimates
    )
    record = job.record(each.credit for each in estimates)
    shuffled = job.record(
        e.chance_agreement[q.answer] for q, e in zip(questions, estimates, strict=True)
    )
    partly_right = record.crowd - exact.crowd
    return Fit(
        estimates=estimates,
        copies=job.copies,
        camps=[q.workers[camp > 0] for q, camp in zip(questions, first.camps, strict=True)],
        right=job.join(each.right for each in estimates),
        record=record,
        agreements=agreements,
        states=states,
        states_alone=states_alone,
        accuracy=exact.accuracy(first.link.behavior_prior, history.accuracy, partly_right),
        chance_agreement=shuffled.rates,
        link=first.link,
        attention=signals.attention,
    )


class _FirstFit(NamedTuple):
    """What the second fit is told. `states` and `log_odds_ratio` are those of `Prior`."""

    link: Link
    camps: list[np.ndarray]
    states: np.ndarray
    log_odds_ratio: np.ndarray


def _fit_answers_alone(job: _Questions, models: list[Model], signals: Signals) -> _FirstFit:
    estimates = []
    for model, question, weight in zip(models, job.questions, job.weights, strict=True):
        strength = pooling(question, weight, np.ones(len(question.workers)))
        estimates.append(model.fit(replace(Prior.flat(question), strength=strength, weight=weight)))
    record = job.record(estimate.credit for estimate in estimates)
    residual = job.join(_residual(question, record) for question in job.questions)
    link = learn_link(signals.behaviors, record, residual)
    camps = job.camps(estimates)
    evidence = job.evidence(estimates, camps) + signals.attention.log_likelihood
    states = posterior(evidence, state_shares(evidence), _careless_log_odds(link, signals))
    expected = record.expected(link.behavior_prior.shift) + signals.history.accuracy
    log_odds_ratio = logit(expected.mean.clip(0.01, 0.99)) - logit(record.typical)
    return _FirstFit(link, camps, states, log_odds_ratio)


def _final_states(evidence: np.ndarray, link: Link, signals: Signals) -> list[np.ndarray]:
    """With learned behavior, and without it."""
    history, evidence = signals.history, evidence + signals.attention.log_likelihood
    attends = (1 - signals.looks.usually_unseen()) * (1 - signals.attention.checks.careless)
    shares = state_shares(evidence)
    states, alone = (
        or_careless(posterior(evidence, shares, log_odds), 1 - attends)
        for log_odds in (_careless_log_odds(link, signals), history.careless)
    )
    if history.correction is None:
        return [states, alone]
    return corrected(states, alone, history.correction)


def _careless_log_odds(link: Link, signals: Signals) -> np.ndarray:
    return signals.history.careless - link.behavior_prior.shift / MARGIN


def _cap_confidence_at_chance(estimate: Estimate) -> Estimate:
    """Where a crowd agrees no more than guessers would, only the model's priors are left."""
    labelling, question = estimate.labelling, estimate.labelling.question
    answer, free = question.as_classes().answer, question.gold < 0
    shares = np.bincount(answer, minlength=question.distinct) / len(answer)
    table = labelling.probabilities
    if question.categorical and table is not None:
        table = table.copy()
        cells = free.repeat(np.diff(table.indptr))
        table.data[cells] = shares[table.indices[cells]]
        confidence = np.where(free, shares[labelling.chosen], 1)
    else:
        chance = min(estimate.chance_agreement.max(), shares.max())
        confidence = np.minimum(labelling.confidence, np.where(free, chance, 1))
    labelling = replace(labelling, confidence=confidence, probabilities=table)
    return replace(estimate, labelling=labelling)


def _residual(question: Question, record: Record) -> np.ndarray:
    """Each answer's credit, less what its worker usually earns by giving that label."""
    options = question.distinct if question.categorical else 1
    alike, _ = compact(
        question.worker * options + question.answer % options, len(question.workers) * options
    )
    credit, checked = record.credit[question.rows], record.checked[question.rows]
    usual = np.bincount(alike, credit * checked) / np.bincount(alike, checked).clip(1)
    return (credit - usual[alike]) * checked
