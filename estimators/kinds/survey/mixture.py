"""Three classes of respondent: attentive, wholly inattentive, and half attentive.

Few real people answer wholly in one careless style. The half attentive are only somewhat more
random, and somewhat faster, than the rest. Either alone is common among careful people, so this
class is fitted only where the two are seen to go together.
"""

import numpy as np
from scipy.special import expit, logit

from ...constants import FEW, SIGNIFICANT, STATE_SHARES
from ..fitting import CARELESS

# The attentive model knows nothing of a page's layout or of items that are near copies, so a
# careless style's log likelihood ratio must pass a margin.
MARGIN = 2.0
FURTHEST = 3.0  # standard deviations, so that neither trait alone can exclude
HIGHEST = 0.2  # the share of respondents in which the traits are seen to go together
# Where they do not: the half attentive's share, and how far they are from the rest.
LEAST_SHARE, LEAST_SEPARATION = 0.02, 1.5
ROUNDS = 50


def log_odds_of_inattention(
    styles: np.ndarray, randomness: np.ndarray, haste: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """By respondent, for the wholly inattentive and the half attentive, against the attentive.

    styles: the log likelihood ratio of the careless styles. haste: NaN where it is not known.
    """
    share, ratio = STATE_SHARES[CARELESS], styles - MARGIN
    for _ in range(ROUNDS):
        wholly = ratio + logit(share)
        share = (expit(wholly).sum() + FEW * STATE_SHARES[CARELESS]) / (len(wholly) + FEW)
    rest = expit(-wholly) + 1e-9
    randomness, haste = _standardized(randomness, rest), _standardized(haste, rest)
    score = _standardized(randomness + haste, rest)
    if _go_together(randomness[rest > 0.5], haste[rest > 0.5]):
        half = _two_normals(score, rest)
    else:
        half = logit(LEAST_SHARE) + LEAST_SEPARATION * (score - LEAST_SEPARATION / 2)
    # A style that is less likely than not says more of the survey's length than of the person.
    return np.where(wholly > -1, wholly, -np.inf), half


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
