"""Labels for the tasks that only machines answered."""

from collections.abc import Callable, Hashable
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import ndtr

from ..evidence.machines import Panel
from ..evidence.machines.vote import vote
from ..evidence.prediction import Predictor
from ..evidence.prediction.scores import Normal
from ..kinds.base import REVIEW_BELOW


class Unanswered(NamedTuple):
    """Of one question. Arrays and tables have a row for each item, and `table` its position.

    expected, errors: the error that the machines' label is expected to have, and has against gold
        (NaN without), in `unit`; where there is none, a wrong label is an error of 1.
    """

    name: Hashable
    unit: str
    table: pd.DataFrame
    expected: np.ndarray
    errors: np.ndarray
    probabilities: pd.DataFrame | None


def label_unanswered(
    panel: Panel,
    labels: pd.Series,
    right: np.ndarray,
    predictor: Predictor | None,
    gold_of: Callable[[np.ndarray], pd.Series],
    opinion: bool,
) -> list[Unanswered]:
    """By the prediction of people's answers, or where there is none by the machines' vote."""
    question = panel.question
    tasks = np.flatnonzero(panel.by_task(~panel.machine) == 0)
    if not len(tasks):
        return []
    items, known = question.items[tasks], (question.gold[tasks] >= 0) & (not opinion)
    row, confidence = (each[tasks] for each in vote(panel, right))
    table = pd.DataFrame({"label": labels.array.take(row), "confidence": confidence}, items)
    gold, wrong, probabilities = gold_of(items).set_axis(items), 1 - right[row], None
    if predictor and predictor.probabilities is not None:
        probabilities = pd.DataFrame(predictor.probabilities[tasks], items, predictor.outcomes)
        table["label"] = probabilities.idxmax(axis=1)
        table["confidence"] = probabilities.max(axis=1)
        wrong = (table["label"].astype(object) != gold.astype(object)).to_numpy(float)
    expected = 1 - table["confidence"].to_numpy()
    if question.error_unit:  # where a vote says nothing of how far off it is
        expected = wrong = np.full(len(tasks), np.nan)
    if (scale := question.scale) is not None:
        score = Normal(*(each[tasks] for each in _scores(panel, predictor)))
        table = table.assign(**score.columns(scale.low, scale.high))
        if probabilities is None and scale.points is None and np.isfinite(score.mean).all():
            table["label"] = question.decode(question.choose(table["score"].to_numpy()))
            near = 2 * ndtr(scale.tolerance / np.sqrt(score.variance)) - 1
            table["confidence"] = np.where(np.isnan(near), confidence, near)
        truth = scale.values[question.gold[tasks]]
        expected, wrong = np.sqrt(2 / np.pi * score.variance), abs(table["score"].values - truth)
        for name in ("score", "score_low", "score_high"):
            table[name] = np.where(known, truth, table[name])
    if known.any():
        table["label"] = table["label"].astype(object).mask(known, gold).infer_objects()
        table.loc[known, "confidence"] = 1.0
        if probabilities is not None:
            is_gold = probabilities.columns.to_numpy(object) == gold.to_numpy(object)[:, None]
            has_gold = np.broadcast_to(is_gold.any(axis=1, keepdims=True), is_gold.shape)
            probabilities = probabilities.mask(has_gold, is_gold * 1.0)
    doubtful = ~(table["confidence"] >= REVIEW_BELOW) & (not opinion)
    table = table.assign(answers=0, needs_review=doubtful, gold=known, opinion=opinion)
    errors = np.where(known, wrong, np.nan)
    return [Unanswered(question.name, question.error_unit, table, expected, errors, probabilities)]


def _scores(panel: Panel, predictor: Predictor | None) -> Normal:
    """Without a prediction, the machines' mean, of which no one knows how far off it is."""
    if predictor and predictor.scores is not None:
        return predictor.scores
    assert panel.values is not None
    ratings = pd.Series(np.where(panel.machine, panel.values, np.nan))
    mean = ratings.groupby(panel.question.task).mean().to_numpy()
    return Normal(mean, np.full(len(mean), np.nan))
