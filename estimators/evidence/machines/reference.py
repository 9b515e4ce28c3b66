"""What gold, or else people alone, say of each task. Machines are measured against this."""

from typing import NamedTuple

import numpy as np

from ...constants import FEW
from .panel import Panel


class Reference(NamedTuple):
    """What people alone make of a question.

    matches: by answer, whether it is a person's and is its task's label.
    label, score: by task, as numbers, where the question has a scale.
    """

    matches: np.ndarray
    label: np.ndarray
    score: np.ndarray


class Record(NamedTuple):
    """By answer, and NaN where neither gold nor an independent person can check it.

    right: 1 if it is the task's label, or else 0.
    credit: the same, but a rating need only be close once its machine's bias is taken out.
    bias: by machine, how much higher than people it rates.
    """

    right: np.ndarray
    credit: np.ndarray
    bias: dict[int, float]


def check_machines(panel: Panel, people: Reference) -> Record:
    question, scale, values = panel.question, panel.question.scale, panel.values
    task, known = question.task, question.gold >= 0
    checked = (known | (panel.by_task(panel.independent) > 0))[task]
    as_people = panel.alike(people.matches) > 0
    same = np.where(known[task], question.answer == question.gold[task], as_people)
    right = np.where(checked, same, np.nan)
    if scale is None or values is None:
        return Record(right, right, {})

    label, score = (
        np.where(known, scale.values[question.gold], each)[task]
        for each in (people.label, people.score)
    )
    rated = checked & np.isfinite(label)
    half_step = scale.tolerance if scale.points is None else _half_step(scale.points)
    right = np.where(rated, abs(values - label) <= half_step, right)
    # A lone rating's score is drawn far toward the middle, so the rating itself stands in.
    score = np.where(panel.by_task(~panel.machine)[task] > 1, score, label)
    gaps, bias = np.where(rated, values - score, np.nan), {}
    for machine, rows in panel.by_machine.items():
        if np.isfinite(gaps[rows]).sum() >= FEW:
            bias[machine] = np.nanmean(gaps[rows])
            gaps[rows] -= bias[machine]
    close = abs(gaps) <= max(scale.tolerance, half_step)
    return Record(right, np.where(rated, close, right), bias)


def _half_step(points: np.ndarray) -> float:
    return np.diff(points, prepend=-np.inf).min() / 2
