"""Whether answers measure the respondents, and not the tasks."""

import numpy as np
from scipy.linalg import eigh

from ..base import Question
from .items import read_items

FEWEST_RESPONDENTS = 30
COMPLETE = 0.7  # the share of all possible answers
TRAIT_SHARE = 0.03  # of the variance
LEVEL_SHARE = 0.25


def is_survey(question: Question) -> bool:
    """Many people answer the same items on a scale, and differ in more than how they use it.

    Raters differ in their level and in how closely they follow the items' means, and people who
    take a quiz in how often they give the commonest answer. Respondents have traits beyond those,
    or else their level, the one trait of a single scale, says more than the item does.
    """
    respondents = len(question.workers)
    if (
        respondents < max(FEWEST_RESPONDENTS, question.tasks / 2)
        or len(question.task) < COMPLETE * respondents * question.tasks
        or (question.gold >= 0).mean() > 0.5
    ):
        return False
    items = read_items(question)
    if not items or np.median(items.sheet.sizes) < 3 or 2 * len(items.tasks) < question.tasks:
        return False
    shares = items.sheet.values / (items.sheet.sizes - 1)
    means, total = np.nanmean(shares, axis=0), np.nanvar(shares) + 1e-12
    residuals = np.nan_to_num(shares - means)
    levels = residuals.mean(axis=1)
    count = len(means)
    level_variance = levels.var() - (residuals.var() - levels.var()) / (count - 1)
    if level_variance > max(LEVEL_SHARE * total, 2.5 * means.var()) and respondents >= count:
        return True

    modes = items.sheet.shares(np.ones(respondents)).argmax(axis=1) / (items.sheet.sizes - 1)
    basis = np.linalg.qr(np.column_stack([np.ones(count), means, means**2, modes]))[0]
    residuals -= residuals @ basis @ basis.T
    spreads = residuals.std(axis=0) + 1e-9
    standard = residuals / spreads
    eigenvalues = eigh(standard.T @ standard / respondents, eigvals_only=True)
    noise = (1 + np.sqrt(count / respondents)) ** 2 * count / (count - basis.shape[1])
    trait_variance = (eigenvalues - noise).clip(0).sum() / count * np.mean(spreads**2)
    return bool(trait_variance > max(TRAIT_SHARE * total, means.var() / 10))
