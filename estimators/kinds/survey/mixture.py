"""Three classes of respondent: attentive, wholly inattentive, and half attentive.

Few real people answer wholly in one careless style. The half attentive are only somewhat more
random, and somewhat faster, than the rest. Either alone is common among careful people, so this
class is fitted only where the two are seen to go together.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import expit, logit, logsumexp, softmax

from ...constants import FEW, SIGNIFICANT, STATE_SHARES
from ..fitting import CARELESS
from .styles import PARTLY, RANDOM

# The attentive model knows nothing of a page's layout or of items that are near copies, so the
# log likelihood ratio of a style that is not random must pass a margin.
MARGIN = 2.0
# Sincere people with unusual views look random too. So against a respondent, the log-odds of
# random answers count only this much.
RANDOM_DISCOUNT = 1 / 3
FURTHEST = 3.0  # standard deviations, so that neither sign alone can exclude
HIGHEST = 0.2  # the share of respondents in which the signs are seen to go together
# Where they do not: the half attentive's share, and how far they are from the rest.
LEAST_SHARE, LEAST_SEPARATION = 0.02, 1.5
ROUNDS = 50


class Inattention(NamedTuple):
    """By respondent.

    log_odds: against being attentive, by the model.
    held_against: the same, as far as a verdict may rest on it.
    style: their likeliest careless style.
    """

    log_odds: np.ndarray
    held_against: np.ndarray
    style: np.ndarray


def find_inattention(ratios: np.ndarray, answers: np.ndarray, speed: np.ndarray) -> Inattention:
    """ratios: respondent by style, log likelihood ratios. speed: NaN where it is not known."""
    by_style = ratios - MARGIN * (np.arange(ratios.shape[1]) != RANDOM)
    by_style += _log_prior_odds(by_style)
    wholly, style = logsumexp(by_style, axis=1), by_style.argmax(axis=1)
    half = _half_attentive(ratios[:, RANDOM] / answers.clip(1), speed, expit(-wholly) + 1e-9)
    by_style[:, RANDOM] = np.minimum(by_style[:, RANDOM], RANDOM_DISCOUNT * by_style[:, RANDOM])
    discounted = logsumexp(by_style, axis=1)
    # A style that is less likely than not says more of the survey's length than of the person.
    shown = wholly > -1
    return Inattention(
        np.where(shown, np.logaddexp(wholly, half), half),
        np.where(shown, np.logaddexp(discounted, half), half),
        np.where(shown, style, PARTLY),
    )


def _log_prior_odds(ratios: np.ndarray) -> np.ndarray:
    """Of each style against attending, from their shares in this survey, by EM."""
    respondents, styles = ratios.shape
    careless = STATE_SHARES[CARELESS]
    shares = usual = np.append(1 - careless, np.full(styles, careless / styles))
    likelihood = softmax(np.column_stack([np.zeros(respondents), ratios]), axis=1)
    for _ in range(ROUNDS):
        found = shares * (1 / (likelihood @ shares) @ likelihood)
        shares = (found + FEW * usual) / (respondents + FEW)
    return np.log(shares[1:] / shares[0])


def _half_attentive(randomness: np.ndarray, speed: np.ndarray, weight: np.ndarray) -> np.ndarray:
    """Log-odds. `weight` is the probability of not being wholly inattentive."""
    randomness, speed = _standardized(randomness, weight), _standardized(speed, weight)
    score = _standardized(randomness + speed, weight)
    if _go_together(randomness[weight > 0.5], speed[weight > 0.5]):
        return _two_normals(score, weight)
    return logit(LEAST_SHARE) + LEAST_SEPARATION * (score - LEAST_SEPARATION / 2)


def _standardized(values: np.ndarray, weight: np.ndarray) -> np.ndarray:
    """With 0 for what is not known."""
    weight = weight * np.isfinite(values) + 1e-12
    deviations = np.nan_to_num(values - np.average(np.nan_to_num(values), weights=weight))
    scores = deviations / np.sqrt(np.average(deviations**2, weights=weight) + 1e-9)
    return scores.clip(-FURTHEST, FURTHEST)


def _go_together(first: np.ndarray, second: np.ndarray) -> bool:
    """Whether more people are high in both than chance would give."""
    if not len(first):
        return False
    first, second = (values > np.quantile(values, 1 - HIGHEST) for values in (first, second))
    expected = first.sum() * second.mean()
    return bool((first & second).sum() - expected > SIGNIFICANT * (1 - HIGHEST) * np.sqrt(expected))


def _two_normals(score: np.ndarray, weight: np.ndarray) -> np.ndarray:
    """The log-odds of the upper of two normal classes with one variance, by EM."""
    upper = (score > 1) * 1.0
    for _ in range(ROUNDS):
        low, high = (np.average(score, weights=weight * x + 1e-12) for x in (1 - upper, upper))
        squares = upper * (score - high) ** 2 + (1 - upper) * (score - low) ** 2
        share = min(np.average(upper, weights=weight), 1 / 3)
        slope = (high - low) / np.average(squares, weights=weight)
        log_odds = logit(share) + slope * (score - (low + high) / 2)
        upper = expit(log_odds)
    return log_odds
