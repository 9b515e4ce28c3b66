"""The sheet on which a requester labels the audit sample."""

from itertools import count
from pathlib import Path

import pandas as pd

from crowdtell.estimators.phrases import some
from crowdtell.estimators.readers import read_gold, read_table
from crowdtell.estimators.readers.gold import AUDIT_COLUMN
from crowdtell.estimators.sets import count_labels, distinct_labels, holds_sets
from crowdtell.schema import InputError
from crowdtell.schema.cells import read_cell

MOST_OPTIONS = 30


def audit_sheet(
    labels: pd.DataFrame, answers: pd.DataFrame, folder: Path
) -> tuple[str, pd.DataFrame] | None:
    """A name and its rows. A begun sheet is left alone, and what it lacks goes on the next."""
    sheet = labels.loc[labels["audit"], labels.columns.intersection(["content"])]
    sheet = sheet.assign(options=_options(answers, sheet.index), **{AUDIT_COLUMN: ""})
    for number in count(1):
        name = "audit.csv" if number == 1 else f"audit-{number}.csv"
        if (begun := _tasks_if_begun(folder / name)) is None:
            break
        sheet = sheet[~sheet.index.get_level_values("task").astype("str").isin(begun)]
    return (name, sheet) if number == 1 or len(sheet) else None


def _options(answers: pd.DataFrame, items: pd.Index) -> list[str]:
    """For each item, every label that workers gave: the final ones alone would be a hint."""
    if items.nlevels == 1:
        return [_offer(answers["label"])] * len(items)
    questions = items.get_level_values("question")
    offers = {q: _offer(answers["label"][answers["question"] == q]) for q in questions.unique()}
    return [offers[question] for question in questions]


def _offer(labels: pd.Series) -> str:
    listed = some(sorted(count_labels(*distinct_labels(labels)), key=str), MOST_OPTIONS)
    return (
        f"any of {listed}, joined by |; or [] for none"
        if holds_sets(labels)
        else f"one of {listed}"
    )


def _tasks_if_begun(path: Path) -> list[str] | None:
    try:
        if not path.exists() or read_table(path).empty or read_gold(path).empty:
            return None
        return [read_cell(task) for task in read_table(path).iloc[:, 0]]
    except InputError:
        return []  # changed past reading, which is work too
