"""Whether the answers tell the items apart at all."""

import numpy as np
from scipy.special import expit, logsumexp

from ...aggregators.pair.comparisons import Comparisons
from .scores import log_bayes_factor

VARIANCES = (1 / 8, 1 / 2, 2, 8)  # that real differences may have, in log-odds


def all_guess(comparisons: Comparisons, task: np.ndarray, weight: np.ndarray) -> float:
    """The probability, from even odds, that every choice is a coin toss.

    Otherwise the items differ, or each task has a better item, as on a prompt.
    """
    graph, pair = comparisons.graph, comparisons.pair
    residual, information = weight * comparisons.outcome / 2, weight * abs(comparisons.outcome) / 4
    by_item = graph.net(graph.by_pair(pair, residual))
    of_item = graph.degree(graph.by_pair(pair, information))
    free = 1 - 1 / np.bincount(graph.group)[graph.group]  # only differences can show
    effects = [(by_item, of_item, free)]
    by_task, of_task = np.bincount(task, residual), np.bincount(task, information)
    if len(by_task) > len(graph.first) and np.bincount(task).max() > 1:
        effects.append((by_task, of_task, np.ones(len(by_task))))
    factors = [
        log_bayes_factor(total, known, variance) @ (share * (known > 1 / 4))  # two answers or more
        for total, known, share in effects
        for variance in VARIANCES
    ]
    return float(expit(np.log(len(factors)) - logsumexp(factors))) if any(factors) else 0.0
