"""Camps: sets of workers who each agree among themselves more than with the others.

The crowd is split along its main axis of disagreement, and each side again. A split stands only if

- on tasks that were not used to find it, the sides' views correlate clearly less than fully once
  their noise is allowed for (Spearman, 1904), which a difference in skill does not give;
- each side agrees with itself more than with the other once their thresholds are allowed for,
  which a difference in strictness does not give;
- the workers gather at two poles, so that it is no cut through a range of views.
"""

import numpy as np
from scipy.special import expit

from ..constants import SURE
from ..kinds import Question
from .association import covariance, tetrachoric
from .distances import Points

NO_CAMP = -1
MOST_CAMPS = 6
MOST_ANSWERS = 200_000  # to search in
FEWEST_ANSWERS = 5  # that can place a worker
ROUNDS = 25
FOLDS = 4
SAME_VIEW = 0.82  # the correlation between two sides' views above which they are one camp
STANDARD_ERRORS = 3
BETTER_FIT = 2.5  # in log likelihood, for two more parameters
APART = 3  # standard deviations between two camps' leanings
SMALLEST = 0.15  # a camp's share of those who are split


def cluster_workers(question: Question, attentive: np.ndarray) -> np.ndarray:
    """By worker, their camp, numbered from the largest, or `NO_CAMP`."""
    points = Points.of(question, attentive[question.worker], own_scale=True)
    points = points.only(points.by_task()[points.task] > 2)  # with two, either may be the odd one
    waiting, camps = [points.by_worker() >= FEWEST_ANSWERS], list[np.ndarray]()
    while waiting:
        members = waiting.pop(0)
        divisible = len(camps) + len(waiting) + 2 <= MOST_CAMPS and members.sum() >= 4
        sides = _split(points.only(members[points.worker])) if divisible else []
        if sides:
            waiting += sides
        else:
            camps.append(members)
    camp = np.full(points.workers, NO_CAMP)
    for number, members in enumerate(sorted(camps, key=np.count_nonzero, reverse=True)):
        camp[members] = number if len(camps) > 1 else NO_CAMP
    return camp


def _split(points: Points) -> list[np.ndarray]:
    """Two masks of workers, or none."""
    rng = np.random.default_rng(0)
    searched = _sample(points, rng)
    fold = (rng.permutation(points.tasks) % FOLDS)[searched.task]
    own = np.zeros(len(fold), bool)  # by answer, its worker's side as the other folds have it
    start, sides = rng.normal(size=points.workers), np.zeros(points.workers)
    for number in range(FOLDS):
        side = _main_axis(searched.only(fold != number), start, ROUNDS)
        side *= np.copysign(1, side @ sides)
        sides += side / FOLDS
        own[fold == number] = side[searched.worker[fold == number]] > 0
    if not _views_differ(searched, own):
        return []
    return _sides(points, _main_axis(points, sides, ROUNDS // 5))


def _sample(points: Points, rng: np.random.Generator) -> Points:
    """Of a large job, some workers or some tasks, whichever there are more of."""
    if len(points.task) <= MOST_ANSWERS:
        return points
    share = MOST_ANSWERS / len(points.task)
    if points.workers > points.tasks:
        return points.only((rng.random(points.workers) < share)[points.worker])
    return points.only((rng.random(points.tasks) < max(share, 0.25))[points.task])


def _leanings(points: Points, side: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """By worker, the slope of their closeness to others on those others' `side`, and its weight.

    Each answer is compared only with others to the same task.
    """
    own, others = side[points.worker], points.others
    mean = (points.by_task(own)[points.task] - own) / others
    products = mean * points.total_distances - points.distances(own)
    variance = points.by_task(own**2)[points.task] - own**2 - others * mean**2
    # An answer is one observation, however many others it is compared with.
    weight = points.by_worker(variance / others)
    return points.by_worker(products / others) / weight.clip(1e-9), weight


def _main_axis(points: Points, side: np.ndarray, rounds: int) -> np.ndarray:
    """By worker, from -1 to 1: a damped power iteration, drawn toward two poles."""
    points = points.packed()
    for _ in range(rounds):
        leaning, weight = _leanings(points, side)
        if not weight.sum() > 1e-9:
            break
        known = weight / (weight + 1)
        leaning = (leaning - np.average(leaning, weights=known)) * known
        spread = np.sqrt(np.average(leaning**2, weights=known))
        side = (side + 2 * np.tanh(1.5 * leaning / (spread + 1e-12))) / 3
    return side


def _views_differ(points: Points, side: np.ndarray) -> bool:
    """Whether each side has a view, and the two agree less than one shared view would."""
    pairs = (side, side), (~side, ~side), (side, ~side)
    found, influence = zip(*(covariance(points, *pair) for pair in pairs), strict=True)
    first, second, between = found
    if not (first > 0 and second > 0):
        return False
    both, balance = np.sqrt(first * second), np.sqrt(second / first)
    error = np.linalg.norm((balance * influence[0] + influence[1] / balance) / 2 - influence[2])
    held = all(found[at] > STANDARD_ERRORS * np.linalg.norm(influence[at]) for at in (0, 1))
    if not (held and between < min(SAME_VIEW * both, both - STANDARD_ERRORS * error)):
        return False
    *within, across = (tetrachoric(points, *pair) for pair in pairs)
    return across < min(within)


def _sides(points: Points, side: np.ndarray) -> list[np.ndarray]:
    """The workers at each pole, if two normal curves fit their leanings clearly better than one."""
    leaning, weight = _leanings(points, np.sign(side))
    placed = weight >= FEWEST_ANSWERS / 2
    values, upper = leaning[placed], (side[placed] > 0) * 1.0
    if min(upper.sum(), (1 - upper).sum()) < 2:
        return []
    for _ in range(ROUNDS):
        belongs = np.array([1 - upper, upper]).clip(1e-9)
        means = belongs @ values / belongs.sum(axis=1)
        squares = (values - means[:, None]) ** 2
        variance = (belongs * squares).sum() / len(values) + 1e-12
        fits = np.log(belongs.mean(axis=1))[:, None] - (squares / variance + np.log(variance)) / 2
        upper = expit(fits[1] - fits[0])
    gain = np.logaddexp(*fits).sum() + len(values) * (np.log(values.var() + 1e-12) + 1) / 2
    apart = abs(means[1] - means[0]) > APART * np.sqrt(variance)
    sides = np.zeros((2, points.workers), bool)
    sides[:, placed] = upper < 1 - SURE, upper > SURE
    fair = sides.sum(axis=1).min() >= max(2, SMALLEST * len(values))
    return list(sides) if gain > BETTER_FIT and apart and fair else []
