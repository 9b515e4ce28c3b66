"""Whether answers are ratings, or classes that happen to be coded as numbers."""

import numpy as np
import pandas as pd

from ...encoding import count_alike, count_pairs
from .agreement import CLEAR, Closeness, follows_the_crowd
from .scale import MOST_POINTS, is_no_rating, read_numbers, read_values

FEWEST_POINTS = 4  # with fewer, the model for classes loses nothing
STRAY = 0.02  # the share of answers that may be neither a rating nor "don't know"
ONE_ANSWER = 0.9  # the share of a worker's answers
# Cohen's kappa: ratings with many values stay below the one, and usable classes above the other.
MOSTLY_EQUAL, SELDOM_EQUAL = 0.4, 0.1
LOCAL = 2 / 3  # the squared distance between answers that differ, as a share of chance
NEARBY = "they are numbers, and workers who disagree choose nearby ones"
FEW_NUMBERS = "they are numbers, and nothing shows that they stand for classes"


def recognize(labels: pd.Series, tasks: pd.Series, workers: pd.Series) -> str | None:
    """Why these answers are ratings, or None if they are not."""
    if isinstance(labels.dtype, pd.CategoricalDtype) and labels.dtype.ordered:
        return "their column is an ordered categorical"
    code, found = pd.factorize(labels)
    distinct, uses = pd.Index(found), np.bincount(code[code >= 0], minlength=len(found))
    if len(distinct) < FEWEST_POINTS:
        return None
    values = read_values(distinct, uses)
    rated = np.isfinite(values)
    points, point = np.unique(values[rated], return_inverse=True)
    stray = uses[~rated & ~is_no_rating(distinct, values)].sum()
    if len(points) < FEWEST_POINTS or stray > STRAY * uses.sum():
        return None
    if np.isnan(read_numbers(distinct[rated])).all():
        return "they are the words of a scale"
    if len(points) > MOST_POINTS and np.mean(points % 1 > 0) > 1 / 4:
        return "they are numbers with decimals"
    worker = pd.factorize(workers, use_na_sentinel=False)[0]
    kept = np.append(rated, False)[code] & ~_keeps_to_one_answer(worker, code)
    answer = point[rated.cumsum()[code[kept]] - 1]
    task = pd.factorize(tasks[kept], use_na_sentinel=False)[0]
    follows = follows_the_crowd(task, worker[kept], answer)
    task, answer = task[follows], answer[follows]
    closeness = Closeness.of(task, answer)
    if closeness is None:
        return None
    local = 1 - closeness.correlation < LOCAL * (1 - closeness.kappa)
    if local and _neighbors_are_confused(task, answer):
        return NEARBY
    if len(points) <= MOST_POINTS:
        reason = NEARBY if closeness.beyond_chance else FEW_NUMBERS
        return reason if closeness.order_leads else None
    return _with_many_values(closeness, points[: answer.max() + 1])


def could_be_a_scale(labels: pd.Index, uses: np.ndarray) -> bool:
    """Whether the distinct labels are three or more consecutive numbers."""
    values = read_numbers(labels)
    stray = uses[np.isnan(values) & ~is_no_rating(labels, values)].sum()
    if stray > STRAY * uses.sum():
        return False
    values = read_values(labels, uses)
    steps = np.diff(np.unique(values[np.isfinite(values)]))
    return len(steps) >= 2 and bool((steps == 1).all())


def _keeps_to_one_answer(worker: np.ndarray, code: np.ndarray) -> np.ndarray:
    """By answer. Such a worker shows nothing of an order, and can make classes seem to have one."""
    answers = np.bincount(worker)
    repeated = count_alike(worker, code + 1) + 1 >= np.maximum(ONE_ANSWER * answers, 10)[worker]
    return (np.bincount(worker, repeated) > 0)[worker]


def _with_many_values(closeness: Closeness, points: np.ndarray) -> str | None:
    pairs, correlation, kappa, _, shares = closeness
    if kappa > MOSTLY_EQUAL:
        return None
    if correlation - kappa > CLEAR / np.sqrt(pairs):
        return NEARBY
    round_numbers = shares[points % 5 == 0].sum() - shares.max() > (1 - shares.max()) / 2
    every_code = len(points) == np.ptp(points) + 1
    if round_numbers or (kappa < SELDOM_EQUAL and (correlation > kappa or not every_code)):
        return "they are many different numbers, on which workers seldom agree exactly"
    return None


def _neighbors_are_confused(task: np.ndarray, answer: np.ndarray) -> bool:
    """Whether, all along the scale, neighboring points meet more often than points further apart.

    Codes for classes may put similar classes side by side, but not all of them in one chain.
    """
    uses = np.bincount(answer)
    common = np.sort(np.argsort(-uses, kind="stable")[:MOST_POINTS])
    common = common[uses[common] > STRAY * len(answer)]
    if len(common) < FEWEST_POINTS:
        return False
    counts = count_pairs(task, answer)[:, common]
    met = np.triu((counts.T @ counts).toarray(), 1)
    expected = np.triu(np.outer(uses[common], uses[common]), 1)
    log_ratios = []
    for cut in range(1, len(common)):
        near, near_expected = met[cut - 1, cut], expected[cut - 1, cut]
        across, across_expected = met[:cut, cut:].sum(), expected[:cut, cut:].sum()
        share = near_expected / across_expected
        if near - share * across <= CLEAR * np.sqrt(across * share * (1 - share)):
            return False
        log_ratios.append(np.log(near / (across - near + 1) * (1 - share) / share))
    return min(log_ratios) > np.median(log_ratios) / 4
