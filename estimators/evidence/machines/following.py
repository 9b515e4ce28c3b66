"""People's answers that may be a machine's, and so count once."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ...kinds import Labelling
from .panel import Panel


class Following(NamedTuple):
    """By answer: whether it may repeat a machine's, and how far it counts."""

    repeats: np.ndarray
    share: np.ndarray


def find_following(panel: Panel, flagged: np.ndarray) -> Following:
    """`flagged` marks the answers of workers who seem to use a chatbot.

    Equal answers share one vote only beside gold or an independent person. Elsewhere that would
    leave only the disputed tasks to learn from, and make every worker look poor.
    """
    question = panel.question
    as_shown = (panel.alike(panel.machine) > 0) | (panel.by_task(panel.machine) == 0)[question.task]
    repeats = ~panel.machine & ~panel.independent & (flagged | as_shown)
    checked = ((panel.by_task(panel.independent) > 0) | (question.gold >= 0))[question.task]
    group_size = np.select(
        [repeats & checked, flagged],
        [panel.alike(repeats), panel.by_task(flagged)[question.task]],
        1,
    )
    return Following(repeats, 1 / group_size)


def no_surer_than_one(labelling: Labelling, repeats: np.ndarray) -> Labelling:
    """A label that only repeats a machine is as sure as the best of its workers, and no surer."""
    question = labelling.question
    if not repeats.any():
        return labelling
    matches, best = labelling.matches, np.zeros(question.tasks)
    record = (np.bincount(question.worker, matches) + 1) / (np.bincount(question.worker) + 2)
    limit = np.where(repeats, record[question.worker], 1)
    np.maximum.at(best, question.task[matches], limit[matches])
    best[(best == 0) | (question.gold >= 0)] = 1
    return replace(labelling, confidence=np.minimum(labelling.confidence, best))
