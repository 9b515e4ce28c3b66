"""A multi-select stored as a column for each option."""

import json
import re
from collections import defaultdict

import numpy as np
import pandas as pd

from crowdtell.schema.strings import STR

TICKED = {"1", "1.0", "true", "x", "on", "checked", "selected", "✓", "✔"}
UNTICKED = {"", "0", "0.0", "false", "off", "unchecked"}
UNNAMED = "choices"

_QUESTION_AND_OPTION = (r"(.+?) ?\[(.+)\]", r"(.+?)(?:___|[.:/] ?)(.+)")


def gather_checkboxes(fields: pd.DataFrame, words: bool = True) -> pd.DataFrame:
    """Replace each group of checkbox columns by one. With `words`, yes and no are ticks too."""
    if len(fields.columns) < 2:
        return fields
    boxes = {
        str(name): ticks
        for name, cells in fields.items()
        if (ticks := _ticks(str(name), cells, words)) is not None
    }
    gathered: dict[str, pd.Series] = {}
    taken: list[str] = []
    for question, options in _groups(list(boxes)).items():
        ticks = np.column_stack([boxes[name] for name in options])
        if len(options) > 1 and ticks.any():
            cells = ticked_labels(ticks, list(options.values()))
            blank = (fields[list(options)] == "").to_numpy()
            # Where unticked boxes are written out, a blank row was never shown them.
            shown = ~blank.all(axis=1) | (blank == ~ticks).all()
            name = f"{question} (boxes)" if question in fields else question
            gathered[name] = pd.Series(cells, fields.index, dtype=STR).where(shown, "")
            taken += options
    return fields.drop(columns=taken).join(pd.DataFrame(gathered, fields.index))


def ticked_labels(ticks: np.ndarray, options: list[str]) -> np.ndarray:
    """Each row's ticked options as a JSON list, or bare where they behave as radio buttons."""
    if (ticks.sum(axis=1) == 1).all():
        return np.array(options, object)[ticks.argmax(axis=1)]
    patterns, codes = np.unique(np.packbits(ticks, axis=1), axis=0, return_inverse=True)
    sets = ([options[at] for at in np.flatnonzero(np.unpackbits(row))] for row in patterns)
    return np.array([json.dumps(labels) for labels in sets], object)[codes.ravel()]


def _ticks(name: str, cells: pd.Series, words: bool) -> np.ndarray | None:
    codes, distinct = cells.factorize()
    values = pd.Index(distinct).str.strip().str.lower()
    ticked = values.isin(TICKED | {_split(name)[1].lower()} | ({"yes", "y"} if words else set()))
    unticked = values.isin(UNTICKED | ({"no", "n"} if words else set()))
    digits = not words and (values.isin(["0", "1"]).any() and "." not in name)
    labels = {"x", "y"} <= set(values)  # either may be a tick, but not both
    return ticked[codes] if (ticked | unticked).all() and not (digits or labels) else None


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
    prefixed = all(stem and stems.count(stem) > 1 for stem in stems)
    for stem, (name, option) in zip(stems, loose.items(), strict=True):
        groups[stem if prefixed else UNNAMED][name] = name.partition("_")[2] if prefixed else option
    return groups
