"""The labels of a multi-select, as lists."""

import numpy as np
import pandas as pd

from ...sets import distinct_labels
from .kinds import BAR, COMMA, find_separator, read_set


def read_sets(cells: pd.Series, commas: bool | None = None) -> np.ndarray:
    """Each cell of a multi-select as a list. `commas` says whether those may join labels."""
    codes, distinct = distinct_labels(cells)
    texts = [cell for cell in distinct if isinstance(cell, str)]
    separator = find_separator(texts, declared=True) or BAR
    if separator.startswith(COMMA) and commas is False:
        separator = BAR
    elif commas and separator == BAR and not any(map(_is_joined, texts)):
        separator = COMMA

    def as_list(cell: object) -> list:
        if isinstance(cell, str):
            return read_set(cell, separator)
        return list(cell) if isinstance(cell, tuple) else [cell]

    return np.fromiter(map(as_list, [*distinct, ()]), object)[codes]  # a missing cell's code is -1


def _is_joined(cell: str) -> bool:
    return cell.startswith("[") or any(mark in cell for mark in "|;\n")


def join_ticks(answers: pd.DataFrame) -> pd.DataFrame:
    """Where a multi-select has a row for each ticked option, make those rows one answer."""
    if answers["label"].map(len).max() > 1:
        return answers
    keys = [name for name in ("task", "question", "worker") if name in answers]
    groups = answers.groupby(keys, sort=False)["label"]
    sets = groups.agg(lambda ticks: sorted({label for tick in ticks for label in tick}))
    return answers.drop_duplicates(keys, ignore_index=True).assign(label=sets.to_numpy())
