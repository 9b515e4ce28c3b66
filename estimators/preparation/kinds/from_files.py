"""Kinds and labels for answers whose cells come from a file."""

import numpy as np
import pandas as pd

from crowdtell.schema import InputError

from ...kinds.pair.table import KIND as PAIR
from ...kinds.pair.table import find_pairs
from ...phrases import some
from ..spelling import fold, merge_spellings
from ..values.numbers import as_integers
from .groups import Group, Named, find_groups
from .multi import join_ticks
from .settling import settle_kinds


def settle_file_kinds(
    answers: pd.DataFrame, notes: list[str], named: Named, separator: str | None, keep_case: bool
) -> pd.DataFrame:
    """As `settle_kinds`, and with the spellings of one choice merged."""
    if "left" in answers and (pairs := find_pairs(answers)).any():
        if pairs.all() and not named:  # a comparison's labels are its items' names
            return answers
        answers["kind"] = np.where(pairs, PAIR, answers.get("kind", ""))
    assumed: list[str] = []
    groups = list(find_groups(answers))
    answers = settle_kinds(answers, assumed, named, True, separator, groups)
    if answers.empty:
        raise InputError("every label cell is empty; name the column of answers with --label")
    answers["label"] = as_integers(answers["label"])
    kinds = set(answers["kind"].unique() if len(groups) > 1 else answers["kind"][:1])
    if "multi" in kinds:
        subject = "the answers"
        if "question" in answers and len(kinds) > 1:
            subject = some(answers["question"][answers["kind"] == "multi"].unique())
        notes.append(f"Read {subject} as multi-select.")
    notes += assumed
    if named in ("multi", {"": "multi"}):
        return join_ticks(answers)
    if kinds <= {"single", "rating"} and any(map(_is_spelled_twice, groups)):
        return merge_spellings(answers, notes, keep_case)
    return answers


def _is_spelled_twice(group: Group) -> bool:
    texts = [label for label in group.labels if isinstance(label, str)]
    return len(set(map(fold, texts))) < len(texts)
