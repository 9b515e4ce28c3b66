"""What gold, or else people alone, say of each task. Machines are measured against this."""

import numpy as np

from .panel import Panel


def agrees_with_people(panel: Panel, matches: np.ndarray, value: np.ndarray) -> np.ndarray:
    """By answer: 1 or 0, and NaN where neither gold nor an independent person can check it.

    matches: by answer, whether it is a person's and is the label that people alone give its task.
    value: by task, that label as a number, where the question has a scale.
    """
    question = panel.question
    task, known = question.task, question.gold >= 0
    same = np.where(known[task], question.answer == question.gold[task], panel.alike(matches) > 0)
    if (scale := question.scale) is not None:
        value = np.where(known, scale.values[question.gold], value)[task]
        allowed = (
            scale.tolerance
            if scale.points is None
            else np.diff(scale.points, prepend=-np.inf).min() / 2
        )
        near = abs(scale.values[question.answer] - value) <= allowed
        same = np.where(np.isnan(value), same, near)
    checked = known | (panel.by_task(panel.independent) > 0)
    return np.where(checked[task], same, np.nan)
