"""The tasks: which are in doubt, and how far workers agreed."""

from collections import Counter, defaultdict
from typing import Any

import numpy as np
import pandas as pd

from crowdtell.estimators.analysis import Analysis
from crowdtell.estimators.encoding import rows_by
from crowdtell.estimators.metrics import krippendorff_alpha
from crowdtell.estimators.sets import distinct_labels

from .text import figure, short

MOST_TASKS = 100
MOST_QUESTIONS = 50
MOST_LABELS = 6


def shared_answers(result: Analysis) -> np.ndarray:
    """Which answers can be held against other workers' or against gold."""
    labels, answers = result.labels, result.answers
    alone = labels.index[(labels["answers"] < 2) & ~labels["gold"]]
    shared = answers["right"].notna().to_numpy()
    return shared & ~_among(answers, alone) if len(alone) else shared


def tasks_to_review(result: Analysis) -> list[dict[str, Any]]:
    labels, answers = result.labels, result.answers
    doubtful = labels[labels["needs_review"]].nsmallest(MOST_TASKS, "confidence")
    keys = list(labels.index.names)
    votes: dict[tuple, Counter[str]] = defaultdict(Counter)
    theirs = answers.loc[_among(answers, doubtful.index), [*keys, "label"]]
    for *item, label in theirs.to_numpy(object):
        votes[tuple(item)][short(label)] += 1
    rows = []
    for key, row in doubtful.to_dict("index").items():
        item = key if isinstance(key, tuple) else (key,)
        given = sorted(votes[item].items(), key=lambda vote: (-vote[1], vote[0]))
        rows.append(
            {
                "task": short(item[0], 200),
                "question": short(item[1]) if item[1:] else "",
                "content": short(row.get("content") or "", 300),
                "label": short(row["label"]),
                "confidence": figure(row["confidence"]),
                "votes": given[:MOST_LABELS],
                "other_votes": sum(times for _, times in given[MOST_LABELS:]),
            }
        )
    return rows


def agreement(result: Analysis) -> list[dict[str, Any]]:
    """For each question, Krippendorff's alpha and the commonest settled labels."""
    answers, labels = result.answers, result.labels["label"]
    if "question" not in answers:
        return [_agreement("", answers, labels)]
    given, settled = rows_by(answers, "question"), rows_by(labels.reset_index(), "question")
    answers = answers[["task", "worker", "label", "kind"]]
    largest = sorted(given, key=lambda question: -len(given[question]))[:MOST_QUESTIONS]
    return [
        _agreement(q, answers.take(given[q]), labels.take(settled[q]))
        for q in given
        if q in largest
    ]


def _agreement(question: object, answers: pd.DataFrame, labels: pd.Series) -> dict[str, Any]:
    codes, distinct = distinct_labels(labels)
    settled: Counter[str] = Counter()
    for value, times in zip(distinct, np.bincount(codes).tolist(), strict=True):
        for label in value if isinstance(value, tuple) and value else [value]:
            settled[short(label)] += times
    common = sorted(settled.items(), key=lambda entry: (-entry[1], entry[0]))
    uniform = (answers["kind"] == answers["kind"].iloc[0]).all()
    return {
        "question": short(question),
        "tasks": len(labels),
        "answers": len(answers),
        "alpha": figure(krippendorff_alpha(answers)) if uniform else None,
        "labels": [(label, times / len(labels)) for label, times in common[:MOST_LABELS]],
        "other_labels": max(len(common) - MOST_LABELS, 0),
    }


def _among(answers: pd.DataFrame, items: pd.Index) -> np.ndarray:
    found = answers["task"].isin(items.get_level_values(0)).to_numpy(copy=True)
    if items.nlevels > 1:
        found[found] = pd.MultiIndex.from_frame(answers.loc[found, list(items.names)]).isin(items)
    return found
