"""Behaviors as numbers, however they were typed."""

import numpy as np
import pandas as pd
import pyarrow as pa

from crowdtell.schema import BEHAVIORS, behavior_columns
from crowdtell.schema.strings import STR

from ...phrases import count, some

SWITCHES = {"true": "1", "false": "0", "yes": "1", "no": "0"}
CLOCK = r"^(?:(\d+):)?(\d+):(\d\d(?:\.\d+)?)$"
WITH_UNITS = r"(?:\d+ days? [\d:.]+)|(?:[\d.]+ ?(?:h|hours?|m|min|minutes?|ms|s|sec|seconds?) ?)+"


def settle_behaviors(answers: pd.DataFrame) -> list[str]:
    """Make each behavior column floats, in place, and say what could not be read."""
    notes = []
    for name in behavior_columns(answers.columns):
        cells = answers[name]
        numbers = read_numbers(cells)
        values = numbers.to_numpy()
        low, high = np.fmin.reduce(values, initial=0), np.fmax.reduce(values, initial=0)
        if cells.dtype.kind in "biuf" and low >= 0 and high < np.inf:
            if numbers is not cells:
                answers[name] = numbers
            continue
        impossible = np.isinf(values) | ((values < 0) & (name in BEHAVIORS))
        unread = cells[impossible | (numbers.isna() & cells.notna())].astype(STR)
        unread = unread[unread.str.strip() != ""]
        answers[name] = numbers.mask(impossible) if impossible.any() else numbers
        if len(unread):
            notes.append(
                f"Treated {count(len(unread), 'value')} of {name} as missing, "
                f"being negative or not a number: {some(unread.unique(), 3)}."
            )
    return notes


def read_numbers(cells: pd.Series) -> pd.Series:
    """Floats, NaN where unreadable. Durations such as `00:01:05` are in seconds."""
    if cells.dtype.kind == "m":
        return cells.dt.total_seconds()
    if cells.dtype in (np.float32, np.float64):
        return cells
    if cells.dtype.kind in "biuf":
        return cells.astype(float)
    text = cells.astype(STR)
    try:
        kind = pa.bool_() if text[:1].str.lower().isin(["true", "false"]).any() else pa.float64()
        numbers = cast(text, kind).cast(pa.float64()).to_numpy(zero_copy_only=False)
    except pa.ArrowInvalid:
        codes, distinct = text.fillna("").factorize()
        numbers = _parse(pd.Series(distinct)).to_numpy()[codes]
    return pd.Series(numbers, cells.index)


def as_integers(cells: pd.Series) -> pd.Series:
    """Integers again, where gaps that are now gone had made them floats."""
    if cells.dtype.kind not in "if" or cells.dtype == np.int64 or cells.hasnans:
        return cells
    whole = cells.dtype.kind == "i" or ((cells % 1 == 0) & (cells.abs() < 2**53)).all()
    return cells.astype(np.int64) if whole else cells.astype(float)


def cast(text: pd.Series, kind: pa.DataType) -> pa.Array:
    """The fast way, for a column with nothing unusual in it. Raises `ArrowInvalid` otherwise."""
    empty = text == ""
    cells = pa.array(text.mask(empty) if empty.any() else text)
    cells[:100].cast(kind)  # since a cast fails only after it has read every cell
    return cells.cast(kind)


def _parse(text: pd.Series) -> pd.Series:
    text = text.str.normalize("NFKC")  # for full-width digits and no-break spaces
    text = text.str.strip().str.lower().replace(SWITCHES).str.removeprefix("'")
    text = _decimal_points(text.str.replace(r"(\d)[ '’](\d{3})", r"\1\2", regex=True))
    numbers = pd.to_numeric(text, errors="coerce").astype(float)
    rest = text[numbers.isna()]
    hours, minutes, seconds = (part.astype(float) for _, part in rest.str.extract(CLOCK).items())
    spans = pd.to_timedelta(rest[rest.str.fullmatch(WITH_UNITS)], errors="coerce")
    clock = hours.fillna(0) * 3600 + minutes * 60 + seconds
    return numbers.fillna(clock).fillna(spans.dt.total_seconds())


def _decimal_points(text: pd.Series) -> pd.Series:
    """`1,234` is over a thousand only where the rest of the column does not use decimal commas."""
    commas = text.str.contains(r"\d,\d")
    thousands = text.str.fullmatch(r"-?[1-9]\d{0,2}(,\d{3})+(\.\d+)?")
    points = text.str.contains(r"\d\.\d")
    if thousands[commas].all() and (points.any() or commas.mean() < 0.5):
        return text.str.replace(",", "")
    grouped = text.str.fullmatch(r"-?\d{1,3}(\.\d{3})+,\d+")
    text = text.mask(grouped, text.str.replace(".", ""))
    return text.mask(thousands & points, text.str.replace(",", "")).str.replace(",", ".")
