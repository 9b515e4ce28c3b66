"""A random sample for the requester to label, and the accuracy that gold labels measure."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import betaincinv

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
) -> dict[str, Any] | None:
    """How many gold labels a fit finds when they are kept from it, with a 90 % interval.

    Other gold is seldom a random sample, so once the audit is labelled, that alone counts.
    """
    if not gold.any():
        return None
    audited = (sample & gold).sum() >= COMPLETE * sample.sum()
    hidden = sample & gold if audited else gold
    blind = [question.without_gold(hidden[question.items]) for question in job.factual]
    right, tasks = 0, int(hidden.sum())
    for question, labelling in zip(job.factual, relabel(blind), strict=True):
        task = np.flatnonzero(hidden[question.items])
        right += int(question.matches(labelling.chosen, task, question.gold[task]).sum())
    low, high = betaincinv(right + 0.5, tasks - right + 0.5, [0.05, 0.95])
    return {
        "accuracy": right / tasks,
        "low": float(low) if right else 0.0,
        "high": float(high) if right < tasks else 1.0,
        "tasks": tasks,
        "sample": "audit" if audited else "gold",
    }
