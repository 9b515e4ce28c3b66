"""A random sample for the requester to label, and the accuracy that gold labels measure."""

from collections.abc import Callable, Hashable
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import betaincinv, stdtrit

from ..job import Job
from ..kinds import Labelling, Question

SAMPLE = 50
COMPLETE = 0.9


def audit_sample(job: Job) -> np.ndarray:
    """Marks the items whose ids hash lowest, so that the sample is the same when it comes back."""
    eligible = np.zeros(len(job.items), bool)
    for question in job.factual:
        eligible[question.items] = True
    ids = job.items.to_frame(index=False).astype(str)
    hashes = pd.util.hash_pandas_object(ids, index=False, categorize=False).to_numpy()
    return eligible & (hashes <= np.sort(hashes[eligible])[:SAMPLE].max(initial=0))


def measure(
    job: Job,
    sample: np.ndarray,
    gold: np.ndarray,
    relabel: Callable[[list[Question]], list[Labelling]],
) -> tuple[dict[str, Any] | None, dict[Hashable, dict[str, Any]]]:
    """How a fit does on gold labels that are kept from it: its accuracy where a label is right or
    wrong, and by question its mean error where it is nearer or further. Intervals are of 90 %.

    Other gold is seldom a random sample, so once the audit is labelled, that alone counts.
    """
    if not gold.any():
        return None, {}
    audited = (sample & gold).sum() >= COMPLETE * sample.sum()
    hidden, source = (sample & gold, "audit") if audited else (gold, "gold")
    truth = np.full(len(job.items), -1)
    for question in job.factual:
        truth[question.items] = question.gold
    blind = [question.without_gold(hidden[question.items]) for question in job.factual]
    right, errors = [], {}
    for labelling in (part for each in relabel(blind) for part in each.by_name()):
        question = labelling.question
        task = np.flatnonzero(hidden[question.items])
        known = truth[question.items[task]]
        if not question.error_unit:
            right += question.matches(labelling.chosen, task, known).tolist()
        elif measured := _mean_error(question.errors(labelling, task, known)):
            errors[question.name] = measured | {"sample": source}
    return _accuracy(sum(right), len(right)) | {"sample": source} if right else None, errors


def typical_errors(
    labellings: list[Labelling], measured: dict[Hashable, dict[str, Any]]
) -> list[dict[str, Any]]:
    """For each question whose labels are not simply right or wrong. Gold labels are left out."""
    rows = []
    for labelling in (part for each in labellings for part in each.by_name()):
        question = labelling.question
        if question.error_unit:
            errors = pd.Series(question.expected_errors(labelling)[question.gold < 0]).dropna()
            rows.append(
                {
                    "question": "" if question.name is None else str(question.name),
                    "unit": question.error_unit,
                    "expected": float(errors.mean()) if len(errors) else 0.0,
                    "measured": measured.get(question.name),
                }
            )
    return rows


def _accuracy(right: int, tasks: int) -> dict[str, Any]:
    low, high = betaincinv(right + 0.5, tasks - right + 0.5, [0.05, 0.95])
    return {
        "accuracy": right / tasks,
        "low": float(low) if right else 0.0,
        "high": float(high) if right < tasks else 1.0,
        "tasks": tasks,
    }


def _mean_error(errors: np.ndarray) -> dict[str, Any] | None:
    errors = errors[np.isfinite(errors)]
    if len(errors) < 2:
        return None
    mean = float(errors.mean())
    margin = float(stdtrit(len(errors) - 1, 0.95) * errors.std(ddof=1) / np.sqrt(len(errors)))
    return {
        "error": mean,
        "low": max(mean - margin, 0),
        "high": mean + margin,
        "tasks": len(errors),
    }
