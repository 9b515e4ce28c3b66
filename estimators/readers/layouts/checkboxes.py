"""A multi-select stored as a column for each option."""

import json
import re
from collections import defaultdict

import numpy as np
import pandas as pd

from ...phrases import quote, some
from ...preparation.rarity import is_rare
from ...preparation.spelling import fold
from ..cells import TEXT, all_text, as_text

TICKED = {"1", "true", "x", "on", "checked", "selected", "✓", "✔"}
UNTICKED = {"", "0", "false", "off", "unchecked"}
UNNAMED = "choices"
MOST_VALUES = 20

_QUESTION_AND_OPTION = (r"(.+?) ?\[(.+)\]", r"(.+?)(?:___|[.:/] ?)(.+)")


def gather_checkboxes(fields: pd.DataFrame, notes: list[str], words: bool = True) -> pd.DataFrame:
    """Replace each group of checkbox columns by one. With `words`, yes and no are ticks too."""
    if len(fields.columns) < 2:
        return fields
    boxes = {
        str(name): box
        for name, cells in fields.items()
        if (box := _ticks(str(name), cells, words)) is not None
    }
    gathered: dict[str, pd.Series] = {}
    taken: list[str] = []
    for question, options in _groups(list(boxes)).items():
        ticks = np.column_stack([boxes[name][0] for name in options])
        if len(options) > 1 and ticks.any():
            cells = ticked_labels(ticks, list(options.values()))
            blank = (all_text(fields[list(options)]) == "").to_numpy()
            # Where unticked boxes are written out, a blank row was never shown them.
            shown = ~blank.all(axis=1) | (blank == ~ticks).all()
            name = f"{question} (boxes)" if question in fields else question
            gathered[name] = pd.Series(cells, fields.index, dtype=TEXT).where(shown, "")
            taken += options
            notes += [
                f"Took {some(boxes[column][1])} in the checkbox column {quote(column)} for no tick."
                for column in options
                if boxes[column][1]
            ]
    return fields.drop(columns=taken).join(pd.DataFrame(gathered, fields.index))


def ticked_labels(ticks: np.ndarray, options: list[str]) -> np.ndarray:
    """Each row's ticked options as a JSON list, or bare where they behave as radio buttons."""
    if (ticks.sum(axis=1) == 1).all():
        return np.array(options, object)[ticks.argmax(axis=1)]
    patterns, codes = np.unique(np.packbits(ticks, axis=1), axis=0, return_inverse=True)
    sets = ([options[at] for at in np.flatnonzero(np.unpackbits(row))] for row in patterns)
    return np.array([json.dumps(labels) for labels in sets], object)[codes.ravel()]


def _ticks(name: str, cells: pd.Series, words: bool) -> tuple[np.ndarray, list[str]] | None:
    """Which rows are ticked, and any stray values. None where the column is no checkbox."""
    codes, distinct = cells.factorize(use_na_sentinel=False)
    if len(distinct) > MOST_VALUES:
        return None
    values = pd.Index([fold(as_text(value)) for value in distinct.tolist()])
    option = fold(_split(name)[1])
    only_option = option not in UNTICKED and set(values) - UNTICKED == {option}
    if only_option or set(values) == {"", option}:
        ticked = values == option  # a box may hold its own option, even where that is 0
    else:
        ticked = values.isin(TICKED | ({"yes", "y"} if words else set()))
    stray = ~ticked & ~values.isin(UNTICKED | ({"no", "n"} if words else set()))
    # A number that is seldom given is a point of a scale, and no error.
    errors = is_rare(int(stray[codes].sum()), len(cells)) and not values[stray].str.isdigit().any()
    digits = not words and (values.isin(["0", "1"]).any() and "." not in name)
    labels = {"x", "y"} <= set(values)  # either may be a tick, but not both
    if digits or labels or (stray.any() and not errors):
        return None
    return ticked[codes], values[stray].tolist()


def _split(name: str) -> tuple[str, str]:
    if name.endswith(".on"):  # what a browser sends for a box with no value of its own
        return UNNAMED, name.removesuffix(".on")
    for pattern in _QUESTION_AND_OPTION:
        if match := re.fullmatch(pattern, name):
            return (UNNAMED, match[1]) if match[1] == match[2] else (match[1], match[2])
    return UNNAMED, name


def _groups(names: list[str]) -> dict[str, dict[str, str]]:
    """For each question, its columns and the option that each stands for."""
    groups: dict[str, dict[str, str]] = defaultdict(dict)
    for name in names:
        question, option = _split(name)
        groups[question][name] = option
    loose = groups.pop(UNNAMED, {})
    for question in [question for question, options in groups.items() if len(options) == 1]:
        loose |= {name: name for name in groups.pop(question)}
    # `topic_sport` and `topic_news` share a question; `small_dog`, `small_cat` and `bird` do not.
    stems = [name.partition("_")[0] if "_" in name and "." not in name else "" for name in loose]
    prefixed = all(stem not in ("", "is", "has") and stems.count(stem) > 1 for stem in stems)
    for stem, (name, option) in zip(stems, loose.items(), strict=True):
        groups[stem if prefixed else UNNAMED][name] = name.partition("_")[2] if prefixed else option
    return groups
