"""Multi-selects: every answer as a list of labels."""

from typing import Any

import numpy as np
import pandas as pd

from ...phrases import count
from ..values.sets import BAR, COMMA, find_separator, read_set
from .groups import SAMPLE, Group


def separator_of(group: Group, named: bool, split: bool) -> str:
    """`named` says that the user called the question a multi-select."""
    texts = [cell for cell in group.labels if isinstance(cell, str)]
    found = find_separator(texts[:: 1 + len(texts) // SAMPLE], declared=True) or BAR
    if named:
        joined = any(cell[:1] == "[" or not {*cell}.isdisjoint("|;\n") for cell in texts)
        return COMMA if found == BAR and not joined else found
    # A file that declares its kinds is ours, in which a comma is part of a label.
    return BAR if group.declared and split and found.startswith(COMMA) else found


def as_lists(group: Group, separator: str) -> np.ndarray:
    def as_list(cell: Any) -> list:
        if isinstance(cell, str):
            return read_set(cell, separator)
        return list(cell) if isinstance(cell, tuple) else [cell]

    return np.fromiter(map(as_list, [*group.labels, ()]), object)[group.codes]


def singles_as_sets(answers: pd.DataFrame, notes: list[str]) -> pd.DataFrame:
    """Tasks may ask the same question with radio buttons here and checkboxes there."""
    single, multi = ((answers["kind"] == kind).to_numpy() for kind in ("single", "multi"))
    if "question" in answers and multi.any():
        single = single & answers["question"].isin(answers["question"][multi].unique()).to_numpy()
    if not (single.any() and multi.any()):
        return answers
    notes.append(f"Took {count(single.sum(), 'single choice')} in a multi-select as sets of one.")
    pairs = zip(answers["label"], single, strict=True)
    labels = np.fromiter(([label] if alone else label for label, alone in pairs), object)
    return answers.assign(kind=answers["kind"].mask(single, "multi"), label=labels)


def join_ticks(answers: pd.DataFrame) -> pd.DataFrame:
    """Where a multi-select has a row for each ticked option, make those rows one answer."""
    if answers["label"].map(len).max() > 1:
        return answers
    keys = [name for name in ("task", "question", "worker") if name in answers]
    answer = answers.groupby(keys, sort=False).ngroup().to_numpy()
    sets: list[set] = [set() for _ in range(answer.max() + 1)]
    for position, ticks in zip(answer.tolist(), answers["label"].tolist(), strict=True):
        sets[position].update(ticks)
    labels = np.fromiter(map(sorted, sets), object)
    return answers.drop_duplicates(keys, ignore_index=True).assign(label=labels)
