"""The sheet on which a requester labels the audit sample."""

from collections.abc import Hashable, Iterable, Mapping
from itertools import count
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from crowdtell.estimators.analysis import Analysis
from crowdtell.estimators.readers import read_table
from crowdtell.estimators.readers.gold import AUDIT_COLUMN
from crowdtell.report.kinds import report_on
from crowdtell.schema import InputError
from crowdtell.schema.cells import read_cell
from crowdtell.schema.strings import STR

from .names import AUDIT

SHOWN = ["content", "left", "right"]  # of the labels table, what the requester needs to see
OUR_COLUMNS = ["task", "question", *SHOWN, "options"]


class Sheet(NamedTuple):
    name: str
    rows: pd.DataFrame


def audit_sheet(
    labels: pd.DataFrame, result: Analysis, offered: Mapping[str, list[str]], folder: Path
) -> Sheet | None:
    """A begun sheet is left alone, and what it lacks goes on the next."""
    sheet = labels.loc[labels["audit"], labels.columns.intersection(SHOWN)]
    keys = sheet.index.to_frame(index=False)
    questions = keys["question"].tolist() if "question" in keys else [None] * len(keys)
    options = _hints(result, offered)
    sheet = sheet.assign(
        options=[options.get(each, "") for each in questions], **{AUDIT_COLUMN: ""}
    )
    wanted = pd.Series(True, keys.index)
    for number in count(1):
        name = AUDIT if number == 1 else f"audit-{number}.csv"
        if (begun := _if_begun(folder / name)) is None:
            break
        if shared := [column for column in keys.columns if column in begun]:
            listed = pd.MultiIndex.from_frame(begun[shared].map(read_cell))
            wanted &= ~pd.MultiIndex.from_frame(keys[shared].astype(STR)).isin(listed)
    return Sheet(name, sheet[wanted.to_numpy()]) if number == 1 or wanted.any() else None


def audited_in(gold_files: Iterable[Path], encoding: str | None) -> list[tuple[str, str]]:
    """The tasks and questions that are labelled on those of these files that are audit sheets."""
    audited: list[tuple[str, str]] = []
    for path in gold_files:
        sheet = read_table(path, encoding)
        if {"task", AUDIT_COLUMN} <= set(sheet.columns):
            done = sheet[sheet[AUDIT_COLUMN].astype(STR).str.strip(" ?") != ""]
            keys = done.reindex(columns=["task", "question"], fill_value="").map(read_cell)
            audited += keys.itertuples(index=False, name=None)
    return audited


def _hints(result: Analysis, offered: Mapping[str, list[str]]) -> dict[Hashable, str]:
    """The job's labels, or else all that workers gave: the final ones alone would be a hint."""
    hints = {}
    for labelling in result.questions:
        name, report = labelling.question.name, report_on(labelling)
        known = [labels for question, labels in offered.items() if name in (None, question)]
        hints[name] = report.audit_hint(known[0] if known else report.options())
    return hints


def _if_begun(path: Path) -> pd.DataFrame | None:
    """The sheet, if someone has typed anything into it."""
    if not path.exists():
        return None
    try:
        sheet = read_table(path)
    except InputError:
        return pd.DataFrame()  # changed past reading, which is work too
    typed = sheet.drop(columns=OUR_COLUMNS, errors="ignore") != ""
    return sheet if typed.any(axis=None) else None
