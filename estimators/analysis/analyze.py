"""Labels and worker verdicts from Dawid-Skene's posteriors."""

import numpy as np
import pandas as pd
from scipy.special import betaincinv

from ..labels import DawidSkene
from .prepare import prepare
from .result import Analysis

REVIEW_BELOW = 0.8
CLEARLY_WORSE = 0.15


def analyze(answers: pd.DataFrame, gold: pd.Series | None = None) -> Analysis:
    prepared = prepare(answers, gold)
    answers = prepared.answers
    probas = DawidSkene().fit_predict_proba(answers)
    labels = pd.DataFrame({"label": probas.idxmax(axis=1), "confidence": probas.max(axis=1)})
    labels["answers"] = answers.groupby("task").size()
    labels["needs_review"] = labels["confidence"] < REVIEW_BELOW
    rows = probas.index.get_indexer(pd.Index(answers["task"]))
    columns = probas.columns.get_indexer(pd.Index(answers["label"]))
    answers = answers.assign(
        consensus=labels["label"].to_numpy()[rows], right=probas.to_numpy()[rows, columns]
    )
    workers = _judge(answers, checked=labels["answers"].to_numpy()[rows] > 1)
    summary = {
        "method": "dawid-skene",
        "tasks": len(labels),
        "workers": len(workers),
        "answers": len(answers),
        "expected_accuracy": float(labels["confidence"].mean()),
        "verdicts": workers["verdict"].value_counts().to_dict(),
    }
    return Analysis(labels, workers, answers, summary, prepared.notes)


def _judge(answers: pd.DataFrame, checked: np.ndarray) -> pd.DataFrame:
    """A beta interval on each worker's right answers, among those that someone else checked."""
    right = answers["right"].where(checked).groupby(answers["worker"])
    hits, trials = right.sum(), right.count()
    low, high = (betaincinv(hits + 1, trials - hits + 1, q) for q in (0.05, 0.95))
    bar = answers["right"][checked].mean() - CLEARLY_WORSE
    return pd.DataFrame(
        {
            "answers": right.size(),
            "accuracy": (hits + 1) / (trials + 2),
            "accuracy_low": low,
            "accuracy_high": high,
            "verdict": np.select([low > bar, high < bar], ["keep", "exclude"], "unsure"),
            "reason": [
                f"Agreed with the crowd on about {h:.0f} of {n} shared tasks."
                for h, n in zip(hits, trials, strict=True)
            ],
        }
    )
