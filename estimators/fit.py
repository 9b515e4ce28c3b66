"""A whole job: every question alone, then again with all that is known of each worker."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from scipy.special import logit

from .encoding import compact
from .evidence.behavior import Behaviors, Link, learn_link
from .evidence.record import Beta, Hint, Record
from .kinds import Estimate, Prior, Question

CAUTION = 30
CARRY_OVER = 0.5  # what an answer to another question says of this one
MOST_CARRIED = 30  # answers' worth, however many there were


@dataclass(frozen=True)
class Fit:
    """`estimates` by question, `right` by answer, and the rest by worker.

    accuracy: the chance of a wholly right answer.
    credit: the same with part marks, and `credit_alone` that without the help of behavior.
    luck: the credit that the worker's answers would earn if they were shuffled.
    """

    estimates: list[Estimate]
    right: np.ndarray
    record: Record
    accuracy: Beta
    credit: Beta
    credit_alone: Beta
    luck: np.ndarray
    link: Link


class Answers:
    """Every answer of the job. Those outside `questions` count for nothing."""

    def __init__(self, questions: list[Question], worker: np.ndarray) -> None:
        self.questions, self.worker = questions, worker
        self.checked = self.join(q.checked[q.task] for q in questions).astype(bool)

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


def fit_job(
    questions: list[Question], worker: np.ndarray, behaviors: Behaviors, history: Beta
) -> Fit:
    answers = Answers(questions, worker)
    caution = _caution(answers)
    models = [question.model() for question in questions]
    alone = answers.record(
        model.fit(Prior.flat(question)).credit
        for model, question in zip(models, questions, strict=True)
    )
    credit_alone = alone.standing(Hint.none(len(history.mean)), history, caution)

    link = learn_link(behaviors, alone, answers.join(_surprise(q, alone) for q in questions))
    priors = _priors(questions, alone, alone.expected(link.hint.shift) + history, link.tilt)
    del alone  # its arrays are as long as the job
    estimates = [model.fit(prior) for model, prior in zip(models, priors, strict=True)]

    exact = answers.record(each.right for each in estimates)
    record = answers.record(each.credit for each in estimates)
    luck = answers.record(e.luck[q.answer] for q, e in zip(questions, estimates, strict=True))
    accuracy = exact.accuracy(link.hint, history)
    credit = record.standing(link.hint, history, caution)
    return Fit(estimates, exact.credit, record, accuracy, credit, credit_alone, luck.rates, link)


def _caution(answers: Answers) -> float:
    """Answers' worth of extra benefit of the doubt.

    Two answers that differ do not show who erred, and the model will blame someone even among
    equals. So that blame is believed only as far as plain agreement shows workers to differ.
    """
    agreement = answers.record(q.agreement() for q in answers.questions)
    paired = sum(2 * ((q.answers == 2) & (q.gold < 0)).sum() for q in answers.questions)
    share = paired / max(agreement.trials.sum(), 1)
    return CAUTION * share**2 / (1 + (agreement.unlikeness() / 3) ** 2)


def _surprise(question: Question, record: Record) -> np.ndarray:
    """Each answer's credit, less what its worker usually earns by giving that label."""
    options = question.distinct if question.categorical else 1
    alike, _ = compact(
        question.worker * options + question.answer % options, len(question.workers) * options
    )
    credit, checked = record.credit[question.rows], record.checked[question.rows]
    usual = np.bincount(alike, credit * checked) / np.bincount(alike, checked).clip(1)
    return (credit - usual[alike]) * checked


def _priors(
    questions: list[Question], record: Record, known: Beta, shift: np.ndarray
) -> list[Prior]:
    """For each question: what is `known`, and how far each worker leads in the other questions."""
    leads, trials = [], []
    for question in questions:
        credit, checked = record.credit[question.rows], record.checked[question.rows]
        usual = credit @ checked / max(checked.sum(), 1)
        leads.append(np.bincount(question.worker, (credit - usual) * checked))
        trials.append(np.bincount(question.worker, checked))
    all_leads = np.zeros(len(known.mean))
    for question, lead in zip(questions, leads, strict=True):
        all_leads[question.workers] += lead

    priors = []
    for question, lead, count in zip(questions, leads, trials, strict=True):
        workers = question.workers
        elsewhere = record.trials[workers] - count
        mean = record.crowd + (all_leads[workers] - lead) / elsewhere.clip(1)
        others = Beta(mean, 1 / (1 / (CARRY_OVER * elsewhere + 1e-9) + 1 / MOST_CARRIED))
        joined = Beta(known.mean[workers], known.weight[workers]) + others
        lead = logit(joined.mean.clip(0.01, 0.99)) - logit(record.crowd)
        priors.append(Prior(lead, joined.weight, shift[question.rows]))
    return priors
