"""How attentive people answer: each item follows from those before it, through a few traits.

A factor model gives the covariance of the items, and so their keys, reversed ones included. From it
comes the linear prediction of each item from the earlier ones, and an ordered logit (McCullagh
1980) turns that into the probability of each point. So someone at the far end of a trait, who
gives the lowest point throughout, is as well expected as anyone.
"""

import numpy as np
from scipy.linalg import cholesky, eigh, solve_triangular
from scipy.special import expit, logit

from .sheet import Sheet

# People differ in how closely they follow their traits: the logit's scales, and their shares.
SCALES, SCALE_SHARES = (0.55, 0.8, 1.0, 1.3), (0.1, 0.25, 0.45, 0.2)
MOST_TO_FIT = 2000  # respondents, for the three parameters of each item
FIRST_GUESS = np.array([0.0, 1.2, 1.8])


def attentive_log_likelihood(sheet: Sheet, weight: np.ndarray) -> np.ndarray:
    """By respondent and item, given their earlier answers. `weight` is P(attentive)."""
    standard = sheet.standardized(weight)
    root = cholesky(factor_model(standard, weight)[1], lower=True)
    predicted = standard - solve_triangular(root, standard.T, lower=True).T * root.diagonal()
    shares = sheet.shares(weight)
    below = logit((shares.cumsum(axis=1) - shares).clip(1e-12, 1 - 1e-12))
    above = logit(shares.cumsum(axis=1).clip(1e-12, 1 - 1e-12))
    cuts = sheet.at(below), sheet.at(above)
    some = slice(None, None, 1 + len(weight) // MOST_TO_FIT)
    counted = weight[some, None] * sheet.answered[some]
    shift, stretch, slope = _ordered_logits(cuts[0][some], cuts[1][some], predicted[some], counted)
    low, high = (shift + stretch * cut - slope * predicted for cut in cuts)

    so_far = np.full(standard.shape, -np.inf)
    for scale, share in zip(SCALES, SCALE_SHARES, strict=True):
        each = np.log((expit(high / scale) - expit(low / scale)).clip(1e-6)) * sheet.answered
        so_far = np.logaddexp(so_far, np.log(share) + each.cumsum(axis=1))
    return np.diff(so_far, axis=1, prepend=0)


def factor_model(standard: np.ndarray, weight: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Loadings by item and trait, and the correlations that they imply, by principal axes.

    There are as many traits as eigenvalues that noise would seldom give (Marchenko and Pastur,
    1967).
    """
    correlation = (standard.T * weight) @ standard / weight.sum()
    items = len(correlation)
    noise = (1 + np.sqrt(items / weight.sum())) ** 2
    traits = max(int((eigh(correlation, eigvals_only=True) > 0.8 * noise).sum()), 1)
    unique = np.full(items, 0.5)
    for _ in range(8):
        reduced = correlation - np.diag(unique)
        values, vectors = eigh(reduced, subset_by_index=(items - traits, items - 1))
        loadings = vectors * np.sqrt(values.clip(0))
        unique = (correlation.diagonal() - (loadings**2).sum(axis=1)).clip(0.05)
    return loadings, loadings @ loadings.T + np.diag(unique)


def _ordered_logits(
    low: np.ndarray, high: np.ndarray, predicted: np.ndarray, weight: np.ndarray
) -> np.ndarray:
    """For every item at once: a shift and a stretch of its cuts, and the prediction's slope."""
    parameters = np.tile(FIRST_GUESS, (predicted.shape[1], 1))
    for _ in range(8):  # of scoring by the gradients' outer product (Berndt et al., 1974)
        shift, stretch, slope = parameters.T
        lower, upper = (expit(shift + stretch * cut - slope * predicted) for cut in (low, high))
        chance = (upper - lower).clip(1e-6)
        at_low, at_high = lower * (1 - lower) / chance, upper * (1 - upper) / chance
        moved = at_high - at_low
        gradient = np.stack([moved, at_high * high - at_low * low, -moved * predicted], axis=2)
        weighted = (gradient * weight[..., None]).transpose(1, 2, 0)
        information = weighted @ gradient.transpose(1, 0, 2) + np.eye(3)
        score = weighted.sum(axis=2) - (parameters - FIRST_GUESS)
        parameters += np.linalg.solve(information, score[..., None])[..., 0].clip(-0.7, 0.7) * 0.7
        parameters[:, 1] = parameters[:, 1].clip(0.5)
    return parameters.T
