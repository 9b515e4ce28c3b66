"""What behavior adds: a prior for each worker, and a shift in the log-odds of each answer."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ...encoding import chunks, one_hot
from ..record import BehaviorPrior, Record
from .features import PATTERNS, SIDES, Behaviors
from .regression import sparse_regression

FEWEST = 100  # checked answers
SUPPORTED = 0.8
EXPLAINED = 0.15  # the share of the variance between workers that one real effect would explain


class Effect(NamedTuple):
    behavior: str
    level: str
    pattern: str
    effect: float
    support: float


@dataclass(frozen=True)
class Link:
    """`log_odds_shift` adds to each answer's log-odds of being right."""

    behavior_prior: BehaviorPrior
    log_odds_shift: np.ndarray
    effects: list[Effect]


def learn_link(behaviors: Behaviors, record: Record, residual: np.ndarray) -> Link:
    """`record` and `residual` come from the answers alone, so behavior cannot confirm itself."""
    if not behaviors.names or record.trials.sum() < FEWEST:
        return Link(BehaviorPrior.none(behaviors.workers), np.zeros(len(behaviors.worker)), [])
    behavior_prior, of_workers = _between_workers(behaviors, record)
    log_odds_shift, of_answers = _within_workers(behaviors, record, residual)
    effects = sorted(of_workers + of_answers, key=lambda found: -abs(found.effect))
    return Link(behavior_prior, log_odds_shift, effects)


def _between_workers(behaviors: Behaviors, record: Record) -> tuple[BehaviorPrior, list[Effect]]:
    noise = record.within / record.trials.clip(1e-9)
    variance = left = record.between(record.rates)
    for _ in range(2):
        precision = 1 / (noise + left)
        features = behaviors.by_worker - np.average(behaviors.by_worker, axis=0, weights=precision)
        scale = np.sqrt(np.average(features**2, axis=0, weights=precision)) + 1e-3
        weighted = features.T * precision
        slopes, found = sparse_regression(
            weighted @ features, weighted @ record.rates, EXPLAINED * variance / scale**2
        )
        left = max(record.between(record.rates - features @ slopes), variance / 4)
    # Uncertain labels make workers' accuracies look closer than they are.
    slopes /= record.label_reliability
    effects = _supported(behaviors, "worker", PATTERNS, scale / record.label_reliability, found)
    shift = behaviors.by_worker @ slopes
    importance = np.abs(slopes * scale).reshape(-1, len(PATTERNS)).sum(axis=1) + 1e-12
    recorded = behaviors.recorded @ importance / importance.sum()
    return BehaviorPrior(
        shift, recorded * min(shift.var() * record.label_reliability / variance, 1)
    ), effects


def _within_workers(
    behaviors: Behaviors, record: Record, outcome: np.ndarray
) -> tuple[np.ndarray, list[Effect]]:
    """Each answer is set against the same worker's others."""
    worker, count = behaviors.worker, len(SIDES) * len(behaviors.names)
    parts = chunks(len(worker))
    gram, products = np.zeros((count, count)), np.zeros(count)
    sums = np.zeros((behaviors.workers, count))
    for rows in parts:
        features = behaviors.by_answer(rows) * record.checked[rows, None].astype(float)
        gram += features.T @ features
        products += outcome[rows] @ features
        sums += one_hot(worker[rows], behaviors.workers).T @ features
    means = sums / record.trials.clip(1)[:, None]
    gram -= sums.T @ means
    scale = np.sqrt(gram.diagonal().clip(0) / record.trials.sum()) + 1e-3
    variance = record.within
    noise = 2 * variance  # answers to one task are not independent
    slopes, found = sparse_regression(gram / noise, products / noise, 0.01 * variance / scale**2)
    shift = np.concatenate([behaviors.by_answer(rows) @ slopes for rows in parts])
    shift = (shift - (means @ slopes)[worker]) * (record.trials > 0)[worker] / variance
    effects = _supported(behaviors, "answer", SIDES, scale / record.label_reliability, found)
    return shift.clip(-2, 2).astype(np.float32), effects


def _supported(
    behaviors: Behaviors,
    level: str,
    patterns: tuple[str, ...],
    scale: np.ndarray,
    found: dict[int, tuple[float, float]],
) -> list[Effect]:
    features = [(name, pattern) for name in behaviors.names for pattern in patterns]
    return [
        Effect(features[best][0], level, features[best][1], slope * scale[best], support)
        for best, (slope, support) in found.items()
        if support >= SUPPORTED
    ]
