"""A random sample for the requester to label, and the accuracy that gold labels measure."""

from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Sequence
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import betaincinv, stdtrit

from ..job import Job
from ..kinds import Labelling, Question
from .machine_labels import Unanswered

SAMPLE = 50
BY_CHANCE = 1e-5  # below this probability, gold was not picked without the sample

Audited = Collection[Hashable]  # tasks, or pairs of a task and a question


def audit_sample(job: Job) -> np.ndarray:
    """Marks the items whose ids hash lowest, so that the sample is the same when it comes back."""
    sample = np.zeros(len(job.items), bool)
    sample[_by_hash(job)[:SAMPLE]] = True
    return sample


def measure(
    job: Job,
    sample: np.ndarray,
    gold: np.ndarray,
    relabel: Callable[[list[Question]], list[Labelling]],
    audited: Audited = (),
    unanswered: Sequence[Unanswered] = (),
) -> tuple[dict[str, Any] | None, dict[Hashable, dict[str, Any]]]:
    """How a fit does on gold labels that are kept from it: its accuracy where a label is right or
    wrong, and by question its mean error where it is nearer or further. Intervals are of 90 %.

    Other gold is seldom a random sample, so once there are audit labels, those alone count.
    `expected` is what that fit expects, and `pending` how many labels the audit still lacks.
    """
    if not gold.any():
        return None, {}
    audit = gold & _named(job, audited) if len(audited) else _recognize_audit(job, gold)
    pending = int((sample & ~gold).sum())
    if not pending and (audit & sample).any():
        audit &= sample  # or tasks that came early would count for more than later ones
    hidden = audit if audit.any() else gold
    source = {"sample": "audit" if audit.any() else "gold", "pending": pending}
    truth = np.full(len(job.items), -1)
    for question in job.factual:
        truth[question.items] = question.gold
    withheld = [question.without_gold(hidden[question.items]) for question in job.factual]
    right, confidence, found = [], [], defaultdict(list)
    for each in unanswered:
        kept = hidden[each.table.index]
        if each.unit:
            found[each.name].append((each.errors[kept], each.expected))
        else:
            right += (each.errors[kept] == 0).tolist()
            confidence.append(1 - each.expected[np.isfinite(each.expected)])
    for labelling in (part for each in relabel(withheld) for part in each.by_name()):
        question = labelling.question
        task = np.flatnonzero(hidden[question.items])
        known = truth[question.items[task]]
        if not question.error_unit:
            right += question.matches(labelling.chosen, task, known).tolist()
            confidence.append(labelling.confidence[question.gold < 0])
        else:
            expected = question.expected_errors(labelling)[question.gold < 0]
            found[question.name].append((question.errors(labelling, task, known), expected))
    errors = {}
    for name, parts in found.items():
        distances, expected = map(np.concatenate, zip(*parts, strict=True))
        if measured := _mean_error(distances):
            errors[name] = measured | source | {"expected": _mean(expected)}
    if not right:
        return None, errors
    share = _mean(np.concatenate(confidence))
    return _accuracy(sum(right), len(right)) | source | {"expected": share}, errors


def typical_errors(
    labellings: list[Labelling],
    measured: dict[Hashable, dict[str, Any]],
    unanswered: Sequence[Unanswered] = (),
) -> list[dict[str, Any]]:
    """For each question whose labels are not simply right or wrong. Gold labels are left out."""
    rows = []
    for labelling in (part for each in labellings for part in each.by_name()):
        question = labelling.question
        if question.error_unit:
            expected = [question.expected_errors(labelling)[question.gold < 0]]
            expected += [x.expected for x in unanswered if x.name == question.name]
            rows.append(
                {
                    "question": "" if question.name is None else str(question.name),
                    "unit": question.error_unit,
                    "expected": _mean(np.concatenate(expected)),
                    "measured": measured.get(question.name),
                }
            )
    return rows


def _by_hash(job: Job) -> np.ndarray:
    """The positions of the items that have a right answer, by the hashes of their ids."""
    eligible = np.concatenate([job.by_machines, *(each.items for each in job.factual)])
    hashes = pd.util.hash_pandas_object(_ids(job), index=False, categorize=False).to_numpy()
    return eligible[hashes[eligible].argsort()]


def _ids(job: Job) -> pd.DataFrame:
    return job.items.to_frame(index=False).astype(str)


def _named(job: Job, audited: Audited) -> np.ndarray:
    pairs = [each if isinstance(each, tuple) else (each, "") for each in audited]
    named = [tuple(map(str, pair[: job.items.nlevels])) for pair in pairs]
    return pd.MultiIndex.from_frame(_ids(job)).isin(named)


def _recognize_audit(job: Job, gold: np.ndarray) -> np.ndarray:
    """The gold that crowds among the lowest hashes more than any other choice of tasks would.

    This also finds a sample that is half done, or was drawn when the job was smaller.
    """
    from scipy.stats import hypergeom  # slow to load, and most jobs have no gold

    order = _by_hash(job)
    ranks = np.flatnonzero(gold[order])
    first = ranks[:SAMPLE]
    chance = hypergeom.sf(np.arange(len(first)), len(order), len(ranks), first + 1)
    audit = np.zeros(len(gold), bool)
    if chance.min() < BY_CHANCE:
        audit[order[first[: chance.argmin() + 1]]] = True
    return audit


def _mean(values: np.ndarray) -> float:
    values = values[np.isfinite(values)]
    return float(values.mean()) if len(values) else 0.0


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
