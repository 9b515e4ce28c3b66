"""Some tasks are ambiguous, and mislead workers together. There, more answers settle less.

The label of an ambiguous task follows mostly the shares of its answers, however many there are.
"""

import numpy as np

from ...constants import EVIDENCE_POWER, LEAST_CORRELATION, PATTERN_EFFECT, SHARED_ERROR, VOTE_POWER
from ..base import Question
from ..fitting import Prior
from .confusions import Confusions

FEWEST_ANSWERS = 5  # to a task. With fewer, the fitted accuracies absorb any correlation


def with_shared_errors(
    confusions: Confusions, question: Question, prior: Prior, pattern: float
) -> np.ndarray:
    """Beliefs by candidate and task. The more errors follow a `pattern`, the more are shared."""
    candidates, errors = confusions.candidates, 1 - confusions.accuracy
    least = 1 - np.exp(-SHARED_ERROR / errors)
    by_pattern = 1 - np.exp(-(SHARED_ERROR + PATTERN_EFFECT * pattern) / errors)
    correlated = min(_most_correlation(confusions, question, prior) / LEAST_CORRELATION, 1)
    scores = confusions.scores.copy()
    independent = candidates.softmax(scores.copy())
    votes = _skilled_votes(confusions, question, prior)
    votes += _next_answer(confusions, independent)
    votes += 1e-12
    # Slips thin out the leading share, so a noisy crowd's shares are sharpened as answers add up.
    answers = confusions.votes.sum(axis=0)
    log_votes = np.log(votes, out=votes)
    log_votes *= VOTE_POWER * answers.clip(1) ** errors
    scores *= EVIDENCE_POWER / np.sqrt(answers.clip(1))
    scores += log_votes
    ambiguous = (least + correlated * (by_pattern - least)) * (answers > 0)
    mixture = candidates.softmax(scores)
    mixture *= ambiguous
    independent *= 1 - ambiguous
    mixture += independent
    return candidates.with_gold(mixture)


def _skilled_votes(confusions: Confusions, question: Question, prior: Prior) -> np.ndarray:
    weight = (_skill(confusions, question) ** 2)[question.worker]
    weight *= prior.weight
    weight *= np.exp(prior.shift / 2)
    return confusions.candidates.tally(weight)


def _most_correlation(confusions: Confusions, question: Question, prior: Prior) -> float:
    """An upper bound on the correlation between careful workers' errors on one task."""
    candidates, measurable = confusions.candidates, question.answers >= FEWEST_ANSWERS
    if measurable.mean() < 0.5:
        return 1
    weight = (prior.weight * prior.careful[question.worker]).astype(np.float32)
    accuracy = confusions.worker_accuracy.astype(np.float32)[question.worker]
    # By candidate, the sum over pairs of answers of the product of their residuals, were it true.
    products = candidates.tally(weight)
    products -= candidates.by_task(weight * accuracy)
    products **= 2
    products -= candidates.tally(weight**2 * (1 - 2 * accuracy))
    products -= candidates.by_task((weight * accuracy) ** 2)
    covariance = np.einsum("kt,kt->t", confusions.beliefs, products, dtype=float)[measurable]
    deviation = weight * np.sqrt(accuracy * (1 - accuracy))
    if_perfect = candidates.by_task(deviation) ** 2 - candidates.by_task(deviation**2)
    bound = covariance.sum() + np.linalg.norm(covariance)  # one standard error above
    return max(float(bound / (if_perfect @ measurable + 1e-9)), 0)


def _skill(confusions: Confusions, question: Question) -> np.ndarray:
    """By worker, accuracy beyond chance: from 0 to 1, which the best quarter of answers have."""
    candidates = confusions.candidates
    shares = confusions.class_counts
    chance = candidates.by_worker(shares[question.answer]) / max(shares.sum(), 1)
    chance /= candidates.by_worker()
    skill = ((confusions.worker_accuracy - chance) / (1 - chance).clip(0.01)).clip(0.01)
    return (skill / np.quantile(skill[question.worker], 0.75)).clip(max=1)


def _next_answer(confusions: Confusions, beliefs: np.ndarray) -> np.ndarray:
    """By candidate, the chance that one more careful worker would give it."""
    candidates, entries, accuracy = confusions.candidates, confusions.entries, confusions.accuracy
    if candidates.shortlisted:
        expected = confusions.slip_shares.astype(beliefs.dtype)[candidates.true]
        expected *= (1 - accuracy) * (1 - beliefs) * candidates.real
        expected += accuracy * beliefs
        expected[-1] += (1 - expected.sum(axis=0)).clip(0)
        return expected
    matrix = np.zeros((candidates.classes, candidates.classes), beliefs.dtype)
    matrix[entries.confusion_given, entries.confusion_true] = confusions.crowd_rates
    return matrix @ beliefs
