"""Workers who repeat a machine's mistakes.

Where gold or other people contradict a machine, a careful worker still agrees with it at times:
the others may be wrong, and some tasks mislead everyone. How often, the other people show. A
flawless worker would agree more often than they do, by at most the inverse of their accuracy, and
that bound is what a worker is tested against.
"""

from collections import defaultdict
from collections.abc import Hashable

import numpy as np
import pandas as pd

from ...constants import FEW, PRIOR_ANSWERS
from ...phrases import quote
from ..machines import Panel

COPIED = 0.9  # the share of tasks on which a copier takes the machine's answer
EVIDENCE = 4.5  # log likelihood ratio; more for several machines, though they are much alike
LEAD = 3  # votes for or against a machine, beyond which all tasks are alike; gold is one more
CLOSE = 0.8  # agreement with a machine, from which a worker may be copying it


def by_mistakes(panels: list[Panel], workers: pd.Index) -> list[tuple[Hashable, str]]:
    """Workers and their evidence, for the machine that they follow most clearly."""
    totals: dict[int, np.ndarray] = defaultdict(lambda: np.zeros((2, 4, len(workers))))
    for panel in panels:
        for machine, rows in panel.by_machine.items():
            totals[machine] += _against(panel, rows, len(workers))
    found, strongest = {}, np.full(len(workers), EVIDENCE + np.log(max(len(totals), 1)) / 2)
    for machine, tests in totals.items():
        for evidence, shared, mistakes, usual in tests:
            clearer = (evidence > strongest) & (shared >= PRIOR_ANSWERS)
            for worker in np.flatnonzero(clearer & (shared >= 0.75 * mistakes)).tolist():
                strongest[worker] = evidence[worker]
                found[workers[worker]] = (
                    f"Gave the answer of {quote(workers[machine])} on {shared[worker]:,.0f} of the "
                    f"{mistakes[worker]:,.0f} tasks where gold or other people do not back it; "
                    f"others do so on {usual[worker] / mistakes[worker]:.0%} of such tasks."
                )
    return list(found.items())


def _against(panel: Panel, rows: np.ndarray, workers: int) -> np.ndarray:
    """Two tests: against all people, and without those who may copy too and so hide each other."""
    question = panel.question
    said = np.full(question.tasks, -1)
    said[question.task[rows]] = question.answer[rows]
    counted = panel.independent & (said >= 0)[question.task]
    agrees = question.answer == said[question.task]
    if not counted.any():
        return np.zeros((2, 4, workers))
    answers, same = (np.bincount(question.worker, x) for x in (counted, counted & agrees))
    rate = (same / answers.clip(1))[question.worker]
    lowest = np.quantile(rate[counted], 0.25)
    distant = rate < max(CLOSE, (1 + lowest) / 2)
    tests = [_test(panel, said, counted, peers, workers) for peers in (counted, counted & distant)]
    return np.array(tests)


def _test(
    panel: Panel, said: np.ndarray, counted: np.ndarray, peers: np.ndarray, workers: int
) -> np.ndarray:
    """By worker: the evidence; the mistakes that they shared, all, and those that others share."""
    question = panel.question
    agrees = question.answer == said[question.task]
    level = _support(panel, said, peers) + LEAD + 1
    levels = 2 * LEAD + 3
    # A worker's own answers are left out of the rates that they are held against.
    cell = question.worker * levels + level
    size = len(question.workers) * levels
    hits, tries = (np.bincount(cell, x, size).reshape(-1, levels) for x in (peers & agrees, peers))
    hits, tries = hits.sum(axis=0) - hits, tries.sum(axis=0) - tries
    rate = (hits + 1) / (tries + 2)
    margin = np.sqrt(rate * (1 - rate) / (tries + 2))
    accuracy = np.where(tries > 0, rate - margin, 0)[:, LEAD + 2 :].max(axis=1, keepdims=True)
    accuracy = np.maximum(accuracy, _agreement(panel, peers))
    bound = np.where(tries > 0, (rate + margin) / accuracy.clip(1e-3), 1).clip(max=1 - 1e-6)
    # The more that speaks against the machine, the fewer agree with it.
    bound = np.minimum.accumulate(bound[:, ::-1], axis=1)[:, ::-1].ravel()[cell]
    usual = np.minimum.accumulate(np.where(tries > 0, rate, 1)[:, ::-1], axis=1)[:, ::-1]
    ratio = np.where(agrees, np.log(COPIED / bound + 1 - COPIED), np.log(1 - COPIED))
    mistake = counted & (level <= LEAD + 1) & (bound < COPIED)
    values = ratio, agrees, 1, usual.ravel()[cell]
    return np.array([np.bincount(panel.worker, mistake * each, workers) for each in values])


def _agreement(panel: Panel, peers: np.ndarray) -> float:
    """Of two peers on one task. They are right at least as often."""
    others = (panel.by_task(peers)[panel.question.task] - 1)[peers].sum()
    return float((panel.alike(peers) - 1)[peers].sum() / (others + FEW))


def _support(panel: Panel, said: np.ndarray, peers: np.ndarray) -> np.ndarray:
    """By answer, how many more of the other peers are for the machine than against it."""
    question = panel.question
    vote = peers * np.where(question.answer == said[question.task], 1, -1)
    lead = (panel.by_task(vote)[question.task] - vote).clip(-LEAD, LEAD)
    gold = question.gold[question.task]
    by_gold = np.where(gold == said[question.task], LEAD + 1, -LEAD - 1)
    return np.where(gold >= 0, by_gold, lead).astype(np.intp)
