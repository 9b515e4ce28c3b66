"""Each answer's kind, with multi-select labels as lists and empty answers gone."""

import numpy as np
import pandas as pd

from crowdtell.schema import InputError

from ..encoding import rows_by
from ..phrases import count, quote, some
from ..readers.formats.cells import text_column
from ..sets import SETS
from .values.kinds import KINDS, SAMPLE, find_separator, infer_kind, read_set
from .values.labels import read_sets


def settle_kinds(answers: pd.DataFrame, notes: list[str]) -> pd.DataFrame:
    labels = answers["label"]
    listed = np.zeros(len(labels), bool)
    if labels.dtype == object:
        listed = np.fromiter((isinstance(label, SETS) for label in labels.to_numpy()), bool)
    if "kind" not in answers and labels.dtype == "str" and (cell := _joined_label(labels)):
        notes.append(
            f"Took {quote(cell)} as one label. If it joins several, pass read_answers(table)."
        )
    answers["kind"] = _kinds(answers, listed)
    multi = (answers["kind"] == "multi").to_numpy()
    if (listed & (answers["kind"] == "single")).any():
        raise InputError("some labels are lists, but their kind is 'single'; make it 'multi'")
    empty = labels.isna().to_numpy() & ~multi
    if labels.dtype == object or isinstance(labels.dtype, pd.StringDtype):
        blanks = [x for x in labels[~listed].unique() if isinstance(x, str) and not x.strip()]
        empty[~listed] |= labels[~listed].isin(blanks).to_numpy() & ~multi[~listed]
    if (ticks := _singles_among_sets(answers) & ~empty).any():
        notes.append(
            f"Took {count(ticks.sum(), 'single choice')} in a multi-select as sets of one."
        )
        answers["kind"] = answers["kind"].mask(ticks, "multi")
        pairs = zip(labels, ticks, strict=True)
        labels = pd.Series([[label] if tick else label for label, tick in pairs], dtype=object)
        answers["label"] = labels
    if (joined := multi & ~listed).any():
        sets = labels.to_numpy(object, copy=True)
        sets[joined] = _as_lists(labels[joined])
        answers["label"] = sets
    if empty.any():
        notes.append(f"Skipped {count(empty.sum(), 'empty label')}: no answer was given there.")
        return answers[~empty]
    return answers


def _joined_label(labels: pd.Series) -> str | None:
    distinct = labels[:SAMPLE].dropna().unique()
    separator = find_separator(distinct)
    return next((x for x in distinct if separator and len(read_set(x, separator)) > 1), None)


def _singles_among_sets(answers: pd.DataFrame) -> np.ndarray:
    """Tasks may ask the same question with radio buttons here and checkboxes there."""
    single, multi = ((answers["kind"] == kind).to_numpy() for kind in ("single", "multi"))
    if "question" not in answers:
        return single & multi.any()
    return single & answers["question"].isin(answers["question"][multi].unique()).to_numpy()


def _as_lists(cells: pd.Series) -> np.ndarray:
    lists = read_sets(text_column(cells.astype(object).where(cells.notna(), None)))
    for at, cell in enumerate(cells):
        if lists[at] and not isinstance(cell, str):
            lists[at] = [cell]
    return lists


def _kinds(answers: pd.DataFrame, listed: np.ndarray) -> pd.Series:
    """Where none is given, a question with any list among its labels is a multi-select."""
    if "kind" in answers and answers["kind"].isin(KINDS).all():
        return answers["kind"]
    kinds = answers["kind"].astype("str") if "kind" in answers else None
    if kinds is not None and len(wrong := set(kinds.dropna().unique()) - {*KINDS, ""}):
        raise InputError(
            f"the column 'kind' takes single, multi or text, not {some(sorted(wrong))}"
        )
    codes = np.full(len(answers), int(listed.any()))
    if "question" in answers:
        groups = rows_by(answers, "question")
        for question, rows in groups.items():
            cells, tasks = answers["label"].take(rows), answers["task"].take(rows)
            if listed[rows].any():
                codes[rows] = KINDS.index("multi")
            else:
                kind = infer_kind(
                    str(question), cells.astype("str").fillna(""), tasks, len(groups) == 1
                )
                codes[rows] = KINDS.index("text" if kind == "text" else "single")
    inferred = pd.Series(pd.array(KINDS, "str").take(codes))
    return inferred if kinds is None else kinds.where(kinds.isin(KINDS), inferred)
