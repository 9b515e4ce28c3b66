"""Answers in a few lines, by which a user can tell whether they were read as meant."""

from typing import Any

import numpy as np
import pandas as pd

from crowdtell.schema.cells import join_labels

from ..encoding import rows_by
from ..phrases import count, first, quote
from ..sets import count_labels, distinct_labels

MOST_QUESTIONS = 8
SAMPLES = 3


def counts(answers: pd.DataFrame, machine: np.ndarray | None = None) -> dict[str, Any]:
    """The sizes of prepared answers, and each question's kind and labels, the commonest first."""
    groups = rows_by(answers, "question") if "question" in answers else {None: slice(None)}
    questions = [
        _question(name, answers[["kind", "label"]].iloc[at]) for name, at in groups.items()
    ]
    sizes = {f"{name}s": answers[name].nunique() for name in ("task", "worker") if name in answers}
    sizes["answers"] = len(answers)
    if machine is not None and machine.any():
        sizes["workers"] = answers["worker"][~machine].nunique()
        sizes["answers"] = int((~machine).sum())
        sizes["machines"] = answers["worker"][machine].nunique()
    return sizes | {"questions": questions}


def _question(name: object, answers: pd.DataFrame) -> dict[str, Any]:
    uses = count_labels(*distinct_labels(answers["label"]))
    return {
        "question": None if name is None else str(name),
        "kind": answers["kind"].iloc[0],
        "labels": {str(label): times for label, times in uses.most_common()},
    }


def preview(answers: pd.DataFrame, machine: np.ndarray | None = None) -> list[str]:
    found = counts(answers, machine)
    questions = found.pop("questions")
    lines = [", ".join(count(number, noun[:-1]) for noun, number in found.items())]
    for each in questions[:MOST_QUESTIONS]:
        name = "Labels" if each["question"] is None else f"Question {quote(each['question'], 40)}"
        labels = first([quote(label, 25) for label in each["labels"]], 6)
        lines.append(f"{name} ({each['kind']}): {labels}")
    if len(questions) > MOST_QUESTIONS:
        lines.append(f"and {count(len(questions) - MOST_QUESTIONS, 'more question')}")
    roles = [name for name in ("task", "question", "worker") if name in answers]
    for at in np.unique(np.linspace(0, len(answers) - 1, SAMPLES).astype(int)):
        who = ", ".join(f"{role} {quote(answers[role].iloc[at], 30)}" for role in roles)
        label = answers["label"].iloc[at]
        lines.append(f"  {who}: {quote(join_labels(label) if isinstance(label, list) else label)}")
    return lines
