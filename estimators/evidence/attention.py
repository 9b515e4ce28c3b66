"""What opinions and attention checks say of whether each worker attended."""

import re
from dataclasses import dataclass, replace

import numpy as np

from ..constants import PRIOR_ANSWERS
from ..job import Job
from ..kinds import Estimate, Prior
from ..kinds.fitting import CAREFUL, CARELESS, CERTAIN, MISTAKEN
from .checks import Checks
from .dependence import Copies, find_copies
from .looks import Looks


@dataclass(frozen=True)
class Attention:
    """The lists are by question. `log_likelihood` is worker by state, and `judged` by worker."""

    estimates: list[Estimate]
    copies: list[Copies]
    checks: Checks
    log_likelihood: np.ndarray
    judged: np.ndarray


def fit_opinions(
    job: Job, looks: Looks, checks: Checks, about_self: re.Pattern, most_weight: np.ndarray
) -> Attention:
    """A question whose name is `about_self`, such as how sure they are, need not follow a task."""
    questions = [question for question in job.questions if question.opinion]
    estimates, copies = [], [find_copies(question) for question in questions]
    total, compared = np.zeros((len(job.workers), 3)), np.zeros(len(job.workers))
    for question, own in zip(questions, copies, strict=True):
        weight = own.weights(question, ~looks.unseen[question.rows], most_weight[question.rows])
        estimate = question.opinion_model().fit(replace(Prior.flat(question), weight=weight))
        if about_self.search(str(question.name)):
            estimate = replace(estimate, log_likelihood=0 * estimate.log_likelihood)
        estimates.append(estimate)
        evidence = estimate.log_likelihood - estimate.log_likelihood[:, [CAREFUL]]
        total[question.workers] += evidence
        answers = np.bincount(question.worker, question.checked[question.task])
        compared[question.workers] += answers * (evidence[:, CARELESS] != 0)
    # An opinion cannot be mistaken. It says nothing of mistakes on other questions either.
    total[:, MISTAKEN] = -CERTAIN * total[:, CARELESS].astype(bool)
    for question in job.factual:
        total[question.workers, MISTAKEN] = 0
    judged = (compared >= PRIOR_ANSWERS) | (checks.failed > 0)
    return Attention(estimates, copies, checks, total, judged)
