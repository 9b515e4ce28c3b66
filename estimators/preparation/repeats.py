"""Which answer stands, where a worker answered a task more than once."""

import numpy as np
import pandas as pd

from crowdtell.schema import InputError

from ..kinds.base import SHOWING
from ..phrases import count
from .values.moments import Readings, read_in_each_order


def first_answers(answers: pd.DataFrame, notes: list[str]) -> pd.DataFrame:
    """Each worker's earliest answer to each task and question, or without times the first row."""
    key = _answer_keys(answers)
    ordered = np.sort(key)
    repeats = int((ordered[1:] == ordered[:-1]).sum())
    if repeats:
        readings = {"": pd.Series(range(len(answers)))}
        if "submitted_at" in answers:
            readings = read_in_each_order(answers["submitted_at"])
        answers = answers.take(_standing_rows(key, readings))
    if "repeats" in answers:  # the reducer has already set these aside
        repeats += int(pd.to_numeric(answers["repeats"], errors="coerce").sum())
    if repeats:
        notes.append(
            f"Left out {count(repeats, 'repeated answer')}: "
            "where a worker answered a task again, the first answer stands."
        )
    return answers


def require_same_answers(answers: pd.DataFrame, readings: Readings) -> None:
    """Refuse dates whose order of day and month decides which answers stand."""
    _standing_rows(_answer_keys(answers), readings)


def _answer_keys(answers: pd.DataFrame) -> np.ndarray:
    key = np.zeros(len(answers), np.int64)
    for name in answers.columns.intersection(["task", "question", "worker", SHOWING]):
        codes, distinct = answers[name].factorize()
        key *= len(distinct)
        key += codes
    return key


def _standing_rows(key: np.ndarray, readings: Readings) -> np.ndarray:
    rows, *others = (_earliest(key, times) for times in readings.values())
    if not all(np.array_equal(rows, other) for other in others):
        raise InputError(
            "dates such as 01/03/2024 may have the day or the month first, which decides the "
            "answer that stands where a worker answered twice; pass --date-order dmy or mdy "
            "(in Python, read_answers takes date_order)"
        )
    return rows


def _earliest(key: np.ndarray, times: pd.Series) -> np.ndarray:
    """The positions of each key's earliest row. Few rows are repeats, so only those are sorted."""
    repeated = pd.Series(key).duplicated(keep=False).to_numpy()
    rows = np.flatnonzero(repeated)
    by_time = times.iloc[rows].set_axis(rows).sort_values(kind="stable").index.to_numpy()
    stands = ~repeated
    stands[by_time[np.unique(key[by_time], return_index=True)[1]]] = True
    return np.flatnonzero(stands)
