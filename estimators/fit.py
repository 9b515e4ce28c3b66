"""A whole job: every question alone, then again with all that is known of each worker."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import logit

from .constants import MARGIN, SURE_TO_ACT
from .encoding import compact
from .evidence.agreement import Agreement
from .evidence.attention import Attention
from .evidence.behavior import Behaviors, Link, learn_link
from .evidence.camps import find_camps
from .evidence.dependence import Copies, find_copies
from .evidence.history import History
from .evidence.looks import Looks
from .evidence.pooling import pooling
from .evidence.record import Beta, Record
from .evidence.states import corrected, or_careless, posterior
from .kinds import Estimate, Prior, Question
from .kinds.fitting import CAREFUL, CARELESS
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

    def __init__(
        self, questions: list[Question], worker: np.ndarray, seen: np.ndarray, share: np.ndarray
    ) -> None:
        self.questions, self.worker, self.workers = questions, worker, int(worker.max()) + 1
        self.copies = [find_copies(question) for question in questions]
        self.weights = [
            copies.weights(question, seen[question.rows], share[question.rows])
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


def fit_job(
    questions: list[Question],
    worker: np.ndarray,
    behaviors: Behaviors,
    looks: Looks,
    history: History,
    attention: Attention,
    share: np.ndarray,
) -> Fit:
    job = _Questions(questions, worker, ~looks.unseen, share)
    models, blind = [question.model() for question in questions], looks.usually_unseen()
    estimates = []
    for model, question, weight in zip(models, questions, job.weights, strict=True):
        strength = pooling(question, weight, np.ones(len(question.workers)))
        estimates.append(model.fit(replace(Prior.flat(question), strength=strength, weight=weight)))
    alone = job.record(estimate.credit for estimate in estimates)
    link = learn_link(behaviors, alone, job.join(_surprise(q, alone) for q in questions))
    suspicion = history.careless - link.hint.shift / MARGIN

    camps = job.camps(estimates)
    evidence = job.evidence(estimates, camps) + attention.log_likelihood
    states = posterior(evidence, state_shares(evidence), suspicion)
    known = alone.expected(link.hint.shift) + history.accuracy
    lead = logit(known.mean.clip(0.01, 0.99)) - logit(alone.typical)
    del alone, estimates  # their arrays are as long as the job
    estimates = []
    for model, question, weight in zip(models, questions, job.weights, strict=True):
        own, shift = question.workers, link.log_odds_shift[question.rows]
        strength = pooling(question, weight, states[own, CAREFUL]) + history.accuracy.weight[own]
        estimates.append(model.fit(Prior(states[own], lead[own], strength, weight, shift)))

    evidence = job.evidence(estimates, camps) + attention.log_likelihood
    blind = 1 - (1 - blind) * (1 - attention.checks.careless)
    shares = state_shares(evidence)
    states = or_careless(posterior(evidence, shares, suspicion), blind)
    states_alone = or_careless(posterior(evidence, shares, history.careless), blind)
    if history.correction is not None:
        states, states_alone = corrected(states, states_alone, history.correction)
    attentive = states[:, CARELESS] < SURE_TO_ACT
    agreements = [
        Agreement(*e.agreement) if e.agreement else Agreement.among(q.as_classes(), attentive)
        for q, e in zip(questions, estimates, strict=True)
    ]
    estimates = [
        _cap_confidence_at_chance(estimate) if agreement.absent else estimate
        for estimate, agreement in zip(estimates, agreements, strict=True)
    ]
    exact = job.record(each.right if each.standing is None else each.standing for each in estimates)
    record = job.record(each.credit for each in estimates)
    shuffled = job.record(
        e.chance_agreement[q.answer] for q, e in zip(questions, estimates, strict=True)
    )
    return Fit(
        estimates=estimates,
        copies=job.copies,
        camps=[q.workers[camp > 0] for q, camp in zip(questions, camps, strict=True)],
        right=job.join(each.right for each in estimates),
        record=record,
        agreements=agreements,
        states=states,
        states_alone=states_alone,
        accuracy=exact.accuracy(link.hint, history.accuracy, record.crowd - exact.crowd),
        chance_agreement=shuffled.rates,
        link=link,
        attention=attention,
    )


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


def _surprise(question: Question, record: Record) -> np.ndarray:
    """Each answer's credit, less what its worker usually earns by giving that label."""
    options = question.distinct if question.categorical else 1
    alike, _ = compact(
        question.worker * options + question.answer % options, len(question.workers) * options
    )
    credit, checked = record.credit[question.rows], record.checked[question.rows]
    usual = np.bincount(alike, credit * checked) / np.bincount(alike, checked).clip(1)
    return (credit - usual[alike]) * checked
