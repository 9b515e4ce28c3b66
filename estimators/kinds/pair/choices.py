"""Which of a row's two items its label chooses."""

import re

import numpy as np
import pandas as pd

from crowdtell.schema.strings import STR

from ...aggregators.pair.comparisons import SIDES, TIE, equal

_THING = r"(model|response|answer|option|item|output|system|text|image|candidate)?"
_WINS = r"(is)?(much|slightly)?(better|wins?|preferred)?"
SIDE_WORDS = {
    1: re.compile(rf"(left|first|{_THING}a|(?!1){_THING}1){_WINS}"),
    -1: re.compile(rf"(right|second|{_THING}b|(?!2){_THING}2){_WINS}"),
    0: re.compile(
        r"tie(d|both(bad|good)|inconsistent)?|draw|(about)?(the)?(same|equal)|neither"
        r"|both(are)?(equally)?(bad|good)?|equally(bad|good)|nopreference|cann?o?t(tell|decide)"
    ),
}


def read_choices(answers: pd.DataFrame, sides: bool = True) -> np.ndarray:
    """1 for the left item, -1 for the right, 0 for a tie, and NaN for any other label.

    A label names an item or a side. Where it could be either, as `A` can, the other labels decide.
    """
    label = answers["label"]
    left, right = (equal(label, answers[name]) for name in SIDES)
    by_item = np.where(left | right, left * 1.0 - right, np.nan)
    if (left | right).all():
        return by_item
    code, words = pd.factorize(label.map(str) if label.dtype == object else label)
    by_side = np.array([*map(_side, words), np.nan])[code]
    if sides and (abs(by_side) == 1).sum() > (left | right).sum():
        return by_side
    by_item[np.isnan(by_item) & (by_side == 0)] = 0
    rest = np.flatnonzero(np.isnan(by_item))
    if not len(rest):
        return by_item
    label, *items = (_plain(answers[name].iloc[rest]) for name in ("label", *SIDES))
    names = _plain(pd.Series([x for name in SIDES for x in answers[name].unique()]))
    is_side = ~label.isin(names).to_numpy() & sides
    found = [*(equal(label, item) for item in items), is_side]
    by_item[rest] = np.select(found, [1, -1, by_side[rest]], np.nan)
    return by_item


def are_choices(answers: pd.DataFrame) -> bool:
    """Whether most labels choose an item. Ties do not count, or `same` and `different` would."""
    choices = read_choices(answers)
    only_ties = len(choices) and equal_to(answers["label"], TIE).all()
    return bool(only_ties or (abs(choices) == 1).sum() > np.isnan(choices).sum())


def chosen_items(left: pd.Series, right: pd.Series, choices: np.ndarray) -> pd.Series:
    label = left.where(choices > 0, right)
    if not (choices == 0).any():
        return label
    worded = label if pd.api.types.is_string_dtype(label) else label.astype(object)
    return worded.mask(choices == 0, TIE)


def equal_to(column: pd.Series, text: str) -> np.ndarray:
    return (column == text).to_numpy(bool, na_value=False)


def _side(label: object) -> float:
    letters = re.sub(r"[\W_]", "", str(label).casefold())
    return next((side for side, words in SIDE_WORDS.items() if words.fullmatch(letters)), np.nan)


def _plain(column: pd.Series) -> pd.Series:
    return column.astype(STR).str.strip().str.casefold()
