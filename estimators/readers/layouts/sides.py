"""The two columns that hold a comparison's items, and which of them each row chose."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd

from ...kinds.pair.choices import are_choices, read_choices
from ..cells import filled, text
from ..names import USUAL, plain
from ..source import Source
from .machine_columns import machine_columns

Columns = tuple[str, str]

# What marks the left item's column, the right one's, and a third option that rules out a pair.
SIDES = (
    ("left", "right", "middle"),
    ("a", "b", "c"),
    ("1", "2", "3"),
    ("first", "second", "third"),
)
OUTCOMES = (
    ("winner", "loser", "third"),
    ("chosen", "rejected", "third"),
    ("better", "worse", "third"),
)
SYSTEM = re.compile("model|system|method|engine|generator", re.I)
NAMES_A_WINNER = re.compile("winner|prefer|better|best|chosen|choice", re.I)
ANNOTATORS = (*USUAL["worker"], "label", "annotation", "rating")  # whose columns are answers
YES = ("1", "1.0", "true", "yes")
SAMPLE_ROWS = 2000


class Comparisons(NamedTuple):
    """items: the columns of what is ranked.
    choices: by the column that says so, 1 for the first of those, -1, 0 for a tie, or NaN.
    shown: whether the first was on the left, rather than the winner.
    used: every column that this accounts for.
    """

    items: Columns
    choices: dict[str, np.ndarray]
    shown: bool
    used: list[str]


def find_comparisons(source: Source) -> Comparisons | None:
    table = source.table
    pair = list(_column_pairs(table, SIDES))
    flags = [each for each in pair if NAMES_A_WINNER.search(each[0]) and _are_flags(table, each)]
    if sides := [each for each in pair if each not in flags and _differ(table, each)]:
        paired = [name for each in pair for name in each]
        if choices := _from_labels(source, sides, paired):
            return Comparisons(ranked_columns(table, sides), choices, True, [*paired, *choices])
        if flags:
            ties = [name for name in table.columns if plain(name) in ("tie", "winnertie")]
            left, right = (_is_set(table[name]) for name in flags[0])
            choices = {flags[0][0]: left.astype(float) - right}
            return Comparisons(ranked_columns(table, sides), choices, True, paired + ties)
    outcomes = list(_column_pairs(table, OUTCOMES))
    if not outcomes or source.options.listed("label") or _are_flags(table, outcomes[0]):
        return None
    tie, items = source.find("tie", "istie", "draw"), ranked_columns(table, outcomes)
    choices = {items[0]: 1.0 - _is_set(table[tie]) if tie else np.ones(len(table))}
    return Comparisons(items, choices, False, [*np.ravel(outcomes), *filter(None, [tie])])


def _column_pairs(
    table: pd.DataFrame, marks: tuple[tuple[str, str, str], ...]
) -> Iterator[Columns]:
    """Columns whose names differ only in such a mark, as `model_a` and `model_b` do."""
    words = {
        tuple(word.lower() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+|\d+", name)): name
        for name in table.columns
    }
    for own, name in words.items():
        for first, second, third in marks:
            other, extra = (
                tuple(mark if x == first else x for x in own) for mark in (second, third)
            )
            people = "".join(x for x in own if x != first) in ANNOTATORS
            if first in own and other in words and extra not in words and not people:
                yield name, words[other]


def _from_labels(source: Source, sides: list[Columns], paired: list[str]) -> dict[str, np.ndarray]:
    """From each column that names one of two items, or its side."""
    table = source.table
    free = [name for name in table.columns if name not in (*paired, *source.reserved_columns())]
    usual = [name for name in free if NAMES_A_WINNER.search(name) or plain(name) in USUAL["label"]]
    machines = [name for name in machine_columns(source) if name in free]
    usual = [name for name in usual if name not in machines]
    names = source.chosen(free) or usual or [x for x in free if not _is_id(x)]
    names = list(dict.fromkeys(names + machines))
    choices = {name: choices_between(table, sides, table[name]) for name in names}
    return {name: found for name, found in choices.items() if found is not None}


def choices_between(
    table: pd.DataFrame, sides: list[Columns], labels: pd.Series
) -> np.ndarray | None:
    """As in `Comparisons`, or None unless the labels name an item or a side."""
    step = 1 + len(table) // SAMPLE_ROWS
    given = filled(labels.iloc[::step])
    for pair in sides:
        if are_choices(_as_pairs(table.iloc[::step][given], pair, labels.iloc[::step][given])):
            return read_choices(_as_pairs(table, pair, labels))
    return None


def side_columns(table: pd.DataFrame) -> list[Columns]:
    """The pairs of columns that may hold two items."""
    return [each for each in _column_pairs(table, SIDES) if _differ(table, each)]


def _is_id(name: str) -> bool:
    """Workers may well be called A and B."""
    return any(plain(name) in USUAL[role] for role in ("worker", "task", "variant", "gold"))


def _as_pairs(table: pd.DataFrame, pair: Columns, labels: pd.Series) -> pd.DataFrame:
    left, right, label = (text(x).str.strip() for x in (table[pair[0]], table[pair[1]], labels))
    by_number = NAMES_A_WINNER.search(str(labels.name)) and "1" in pair[0]
    if by_number and label.isin(["1", "2", "tie", ""]).all():
        numbered = not (label.eq(left) | label.eq(right) | ~label.isin(["1", "2"])).all()
        label = label.replace({"1": "left", "2": "right"}) if numbered else label
    label = label.mask(label.isin(pair), label.map({pair[0]: "left", pair[1]: "right"}))
    return pd.DataFrame({"left": left, "right": right, "label": label})


def ranked_columns(table: pd.DataFrame, candidates: list[Columns]) -> Columns:
    """The systems that made the items, where those are named, or else the items' shortest names."""

    def preference(pair: Columns) -> tuple[bool, bool, bool, float]:
        cells = text(table[pair[0]].head(SAMPLE_ROWS))
        numbers = bool(cells.str.fullmatch(r"[-.\d]*").all()) and "id" not in pair[0].lower()
        return (
            not SYSTEM.search(pair[0]),
            plain(pair[0]) != "left",
            numbers,
            cells.str.len().mean(),
        )

    return min(candidates, key=preference)


def _differ(table: pd.DataFrame, pair: Columns) -> bool:
    """Two workers' answers are often the same, and two items hardly ever."""
    left, right = (text(table[name].head(SAMPLE_ROWS)) for name in pair)
    return bool(((left == right) & (left != "")).sum() <= 0.1 * len(left) + 0.5)


def _is_set(cells: pd.Series) -> np.ndarray:
    return text(cells).str.strip().str.lower().isin(YES).to_numpy()


def _are_flags(table: pd.DataFrame, pair: Columns) -> bool:
    cells = (
        pd.concat([text(table[name].head(SAMPLE_ROWS)) for name in pair]).str.strip().str.lower()
    )
    return bool(cells.isin([*YES, "0", "0.0", "false", "no", ""]).all())
