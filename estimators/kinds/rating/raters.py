"""Each rater's bias, spread and noise, and each task's score, on the standard scale.

    rating = bias + spread × (ρ × θ + √(1 − ρ²) × ε),    θ by task and ε by answer, both N(0, 1)

ρ is the correlation of a rater with the truth: positive if they are careful, negative if they
reverse the scale, and 0 if they ignore the tasks. Bias and spread leave it alone, so how someone
uses the scale cannot count against them. This is the congeneric model of test theory (Jöreskog
1971), with raters pooled toward the crowd. It is fitted by expectation propagation (Minka
2001): a rater is set against what the *other* answers say of each task.
"""

from functools import partial
from typing import NamedTuple

import numpy as np
from scipy.special import logsumexp, softmax

from ..fitting import CAREFUL, CARELESS, MISTAKEN
from .moments import crowd_correlation

FISHER_Z = np.linspace(0.25, 3.05, 15)  # of ρ, from 0.24 to 0.996
RHO = np.concatenate([np.tanh(FISHER_Z), -np.tanh(FISHER_Z), [0]])
STATE = np.repeat([CAREFUL, MISTAKEN, CARELESS], [len(FISHER_Z), len(FISHER_Z), 1])

# What is expected of a crowd before its answers, and how many raters that is worth.
USUAL_Z, Z_SPREAD, BIAS_VARIANCE, PRIOR_RATERS = 0.9, 0.15, 0.5, 20
USUAL_STATES = np.array([0.9, 0.01, 0.09])
# Bounds on ρ by the method of moments: of all raters, and of the careful.
LEAST_CORRELATION, CAREFUL_CORRELATIONS = 0.3, (0.3, 0.95)
SPREAD_ANSWERS = 40  # what the crowd's spread is worth for each rater
SPREAD_VARIANCE = 0.04  # between raters, of the log of their spread
ATYPICAL = 0.1  # the share of careful raters whose ρ is unlike the crowd's
GOLD_PRECISION = 1000
ROUNDS, TOLERANCE, DAMPING = 30, 0.003, 0.3


class Sums(NamedTuple):
    """By rater, as columns: the moments of their ratings, y, and of the others' view, m."""

    answers: np.ndarray
    y: np.ndarray
    m: np.ndarray
    yy: np.ndarray
    ym: np.ndarray
    mm: np.ndarray
    view_variance: np.ndarray  # the mean variance of the others' view


class Raters:
    def __init__(
        self, task: np.ndarray, worker: np.ndarray, ratings: np.ndarray, sizes: tuple[int, int]
    ) -> None:
        """`sizes` are the numbers of tasks and of raters, some of which may have no rating."""
        self.task, self.worker, self.ratings = task, worker, ratings
        self.tasks, self.workers = sizes
        self._correlation = np.clip(crowd_correlation(ratings, task, worker), LEAST_CORRELATION, 1)
        of_careful = np.clip(self._correlation / USUAL_STATES[CAREFUL], *CAREFUL_CORRELATIONS)
        self._by_moments = np.arctanh(of_careful)
        self.usual_z, self.z_spread = self._by_moments, Z_SPREAD
        self.usual_bias, self.bias_variance, self.usual_spread = 0.0, BIAS_VARIANCE, 1.0
        self.observed_bias_variance = BIAS_VARIANCE
        self.usual_slope, self.shares = np.tanh(USUAL_Z), USUAL_STATES
        self.theta, self.variance = np.zeros(self.tasks), np.ones(self.tasks)
        # What each answer says of its task: a precision, and that times a mean.
        self._precision = np.ones(len(task))
        self._weighted_mean = ratings / self.usual_slope

    def fit(self, weight: np.ndarray, log_prior: np.ndarray | None, gold: np.ndarray) -> None:
        """Go on from where the last call ended.

        weight: by answer. log_prior: by rater and state, or None to learn it. gold: by task, the
        true mean rating, or NaN.
        """
        known = np.flatnonzero(np.isfinite(gold))
        if log_prior is None and len(known):
            self._start_from(gold)
        for done in range(ROUNDS):
            before = self.theta
            view, view_variance = self._others_view(known, gold[known])
            sums = self._sums(view, view_variance, weight)
            joint = self._log_likelihood(sums, view, weight) + self._log_prior_in_state()
            prior = np.log(self.shares) if log_prior is None else log_prior
            posterior = softmax(joint + prior[..., STATE], axis=1)
            self.states = posterior @ (STATE[:, None] == np.arange(3))
            self._update(sums, posterior, view, weight)
            if done and np.sqrt(np.mean((self.theta - before) ** 2)) < TOLERANCE:
                break
        self.sums = sums
        noise_passed = self._by_task(weight * self._noise_passed[self.worker])
        self.variance = (1 + noise_passed) / (1 + self._by_task(self._precision)) ** 2
        states = np.stack([logsumexp(joint[:, state == STATE], axis=1) for state in range(3)], 1)
        self.log_likelihood = states - states[:, [CAREFUL]]

    @property
    def scatter(self) -> float:
        """The standard deviation of the ratings that careful raters give to one task."""
        return np.sqrt(
            max(self.usual_spread**2 - self.usual_slope**2, 0) + self.observed_bias_variance
        )

    def scores(self) -> tuple[np.ndarray, np.ndarray]:
        """By task, the mean rating of all careful raters, and its standard deviation.

        These raters are a sample, so their mean bias and spread are uncertain too.
        """
        lead = self.usual_slope * self.theta
        sampling = (self.observed_bias_variance + SPREAD_VARIANCE * lead**2) / (
            self.careful_raters + 1
        )
        variance = self.usual_slope**2 * self.variance + sampling
        return self.usual_bias + self.offset + lead, np.sqrt(variance)

    def attenuation(self) -> np.ndarray:
        """By task, how far careless raters whom short records hide may draw its score inward.

        They cause any part of the crowd's noise, so a score's distance from the middle is too
        small by a factor that is uniform from 1 to 1 / ρ. This is the root mean square of that.
        """
        doubt = np.mean(2 / (self.sums.answers[self.worker] - 2).clip(2))
        most = 1 / self._correlation - 1
        return np.sqrt(doubt / 3) * most * abs(self.usual_slope * self.theta)

    def _start_from(self, gold: np.ndarray) -> None:
        """Weigh raters first by how they follow the gold, or a reversed majority would win."""
        truth = np.nan_to_num(gold - np.nanmean(gold))[self.task]
        slope = (self._by_worker(truth * self.ratings) + 1) / (self._by_worker(truth**2) + 1)
        self._weighted_mean *= slope.clip(-1, 1)[self.worker]

    def _others_view(self, known: np.ndarray, gold: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """By answer, the mean and variance of its task's θ without it."""
        precision = 1 + self._by_task(self._precision)
        weighted_mean = self._by_task(self._weighted_mean)
        # Gold is one more rater, without noise. It also shows a bias that the whole crowd shares.
        gaps = gold - self.usual_bias - self.usual_slope * (weighted_mean / precision)[known]
        gap_variance = self.usual_slope**2 / precision[known]
        self.offset = (gaps / gap_variance).sum() / (
            (1 / gap_variance).sum() + 1 / self.bias_variance
        )
        precision[known] += GOLD_PRECISION
        weighted_mean[known] += (
            GOLD_PRECISION * (gold - self.usual_bias - self.offset) / self.usual_slope
        )
        view_variance = 1 / (precision[self.task] - self._precision)
        return (weighted_mean[self.task] - self._weighted_mean) * view_variance, view_variance

    def _sums(self, view: np.ndarray, view_variance: np.ndarray, weight: np.ndarray) -> Sums:
        count = self._by_worker(weight) + 1e-9
        weighted_ratings, weighted_view = weight * self.ratings, weight * view
        y, m = self._by_worker(weighted_ratings) / count, self._by_worker(weighted_view) / count
        yy = (self._by_worker(weighted_ratings * self.ratings) - count * y * y).clip(0)
        mm = (self._by_worker(weighted_view * view) - count * m * m).clip(0)
        ym = (self._by_worker(weighted_view * self.ratings) - count * y * m) * (yy > 1e-7 * count)
        view_variance = self._by_worker(weight * view_variance) / count
        return Sums(*(x[:, None] for x in (count, y, m, yy, ym, mm, view_variance)))

    def _log_likelihood(self, sums: Sums, view: np.ndarray, weight: np.ndarray) -> np.ndarray:
        """By rater and ρ, at the best bias and spread, which leaves only their correlation."""
        free, noise = (sums.answers - 1).clip(0), 1 - RHO**2 * (1 - sums.view_variance)
        lead = RHO * sums.ym / np.sqrt(sums.yy + 1e-12)
        scaled = (lead + np.sqrt(lead**2 + 4 * free * noise)) / 2 + 1e-12  # √yy over the spread
        squares = scaled**2 - 2 * lead * scaled + RHO**2 * sums.mm
        profile = free * np.log(scaled / np.sqrt(noise)) - squares / (2 * noise)
        # Where a few tasks hold all the variation, those few are the evidence.
        deviation = (view - sums.m[self.worker, 0]) ** 2
        fourth = sums.answers * self._by_worker(weight * deviation**2)[:, None]
        effective = sums.answers * np.minimum(3 * sums.mm**2 / (fourth + 1e-12), 1)
        # The precision of Fisher's z is n − 3.
        return profile * (effective - 3).clip(0) / free.clip(1)

    def _log_prior_in_state(self) -> np.ndarray:
        typical = softmax(-(((FISHER_Z - self.usual_z) / self.z_spread) ** 2) / 2)
        atypical = np.sinh(FISHER_Z) / np.cosh(FISHER_Z) ** 5  # the density ρ(1 − ρ²)
        careful = (1 - ATYPICAL) * typical + ATYPICAL * atypical / atypical.sum()
        return np.log(np.concatenate([careful, careful, [1]]))

    def _update(
        self, sums: Sums, posterior: np.ndarray, view: np.ndarray, weight: np.ndarray
    ) -> None:
        """Each rater's parameters for each ρ, and from those what each answer says of its task."""
        count, free = sums.answers, (sums.answers - 1).clip(0)
        expected = RHO**2 * sums.mm + free * (1 - RHO**2 * (1 - sums.view_variance))
        pooled = SPREAD_ANSWERS * self.usual_spread**2
        spread = np.sqrt((sums.yy + pooled) / (expected + SPREAD_ANSWERS))
        slope, noise = RHO * spread, (1 - RHO**2) * spread**2
        scatter = noise + slope**2 * sums.view_variance
        shrinkage_weight = self.bias_variance / (self.bias_variance + scatter / count)
        bias = self.usual_bias + shrinkage_weight * (sums.y - slope * sums.m - self.usual_bias)

        def mean(values: np.ndarray) -> np.ndarray:
            return (posterior * values).sum(axis=1)

        # An answer must not help to estimate the bias that it is then corrected for.
        leverage = shrinkage_weight / count.clip(1)
        gain, precision = slope / noise, slope**2 / noise
        weighted_mean = mean(gain)[self.worker] * self.ratings - mean(gain * bias)[self.worker]
        weighted_mean -= mean(precision * leverage)[self.worker] * view
        self._weighted_mean += (1 - DAMPING) * (weight * weighted_mean - self._weighted_mean)
        precision = weight * mean(precision * (1 - leverage))[self.worker]
        self._precision += (1 - DAMPING) * (precision - self._precision)
        total = 1 + self._by_task(self._precision)
        self.theta = self._by_task(self._weighted_mean) / total
        # A rater's weight is an estimate too, and the noise that it passes on widens the interval.
        self._noise_passed = mean(gain) ** 2 * mean(noise * (1 - leverage))

        self.bias, self.spread, self.slope = mean(bias), mean(spread), mean(slope)
        careful = posterior[:, STATE == CAREFUL] * count / (count + 1)
        unknown = self.bias_variance * (1 - shrinkage_weight)
        # A record too short to show a rater's ρ leaves the crowd's where the moments put it.
        unknown_raters = careful.sum(axis=1) @ (1 / (count[:, 0] - 2).clip(1))
        self._learn_correlation(careful, unknown_raters)
        self._learn_crowd(careful, *(x[:, STATE == CAREFUL] for x in (bias, unknown, spread)))

    def _learn_correlation(self, careful: np.ndarray, unknown_raters: float) -> None:
        self.usual_z = _pooled(careful, FISHER_Z, self._by_moments, unknown_raters + 0.1)
        deviations = (FISHER_Z - self.usual_z) ** 2
        self.z_spread = np.sqrt(_pooled(careful, deviations, Z_SPREAD**2))

    def _learn_crowd(
        self, careful: np.ndarray, bias: np.ndarray, unknown: np.ndarray, spread: np.ndarray
    ) -> None:
        """The priors that raters are pooled toward, by empirical Bayes."""
        self.careful_raters, pooled = careful.sum(), partial(_pooled, careful)
        self.usual_bias = pooled(bias, 0, 0.1)
        squares = (bias - self.usual_bias) ** 2 + unknown
        self.bias_variance = pooled(squares, BIAS_VARIANCE)
        self.observed_bias_variance = pooled(squares, BIAS_VARIANCE, 0.1)
        self.usual_spread = pooled(spread, 1, 0.1)
        self.usual_slope = pooled(np.tanh(FISHER_Z) * spread, np.tanh(USUAL_Z), 0.1)
        self.shares = self.states.sum(axis=0) + PRIOR_RATERS * USUAL_STATES
        self.shares /= self.shares.sum()

    def _by_task(self, values: np.ndarray) -> np.ndarray:
        return np.bincount(self.task, values, self.tasks)

    def _by_worker(self, values: np.ndarray) -> np.ndarray:
        return np.bincount(self.worker, values, self.workers)


def _pooled(
    weight: np.ndarray, values: np.ndarray, prior: float, worth: float = PRIOR_RATERS
) -> float:
    """The weighted mean, with a `prior` that is `worth` so many raters."""
    return ((weight * values).sum() + worth * prior) / (weight.sum() + worth)
