"""Dates and times, in UTC."""

import warnings

import pandas as pd
import pyarrow as pa

from crowdtell.schema.strings import STR, is_str

from .numbers import cast, read_numbers

DTYPE = pd.DatetimeTZDtype("us", "UTC")
ZONES = {"PST": "-0800", "PDT": "-0700", "EST": "-0500", "EDT": "-0400", "UTC": "+0000"}
DAY_AND_MONTH = r"^(\d\d?)([-./])(\d\d?)[-./]\d{2,4}\b"
EXCEL_EPOCH = -25569  # in days


def read_moments(cells: pd.Series) -> pd.Series:
    """Timestamps, NaT where unreadable. One without a zone is taken to be in UTC."""
    if cells.dtype.kind == "M":
        return cells.dt.tz_convert("UTC") if cells.dt.tz else cells.dt.tz_localize("UTC")
    if cells.dtype.kind in "iuf":
        return _from_numbers(cells.astype(float))
    text = cells.astype(STR)
    for zone in ("UTC", None):
        try:
            moments = cast(text, pa.timestamp("us", zone))
        except pa.ArrowInvalid:
            continue
        return moments.cast(pa.timestamp("us", "UTC")).to_pandas().set_axis(cells.index)
    codes, distinct = text.fillna("").factorize()
    return _parse(pd.Series(distinct).str.strip()).take(codes).set_axis(cells.index)


def guessed_order(cells: pd.Series, moments: pd.Series) -> str | None:
    """How dates were read where day and month could be either way round, and otherwise None."""
    if not is_str(cells.head(100)) or not cells.head(100).str.match(DAY_AND_MONTH).any():
        return None
    parts = cells.str.extract(DAY_AND_MONTH)[[0, 2]].dropna().astype(int)
    differing = parts[0][parts[0] != parts[2]]
    if differing.empty or parts.max().max() > 12:
        return None
    return "day" if (moments.dt.day[differing.index] == differing).any() else "month"


def seconds_between(start: pd.Series, end: pd.Series) -> pd.Series:
    both = read_moments(pd.concat([start, end], ignore_index=True))
    began, ended = (part.set_axis(end.index) for part in (both[: len(start)], both[len(start) :]))
    return (ended - began).dt.total_seconds()


def _from_numbers(numbers: pd.Series) -> pd.Series:
    """Excel's days, or seconds or milliseconds since 1970."""
    typical = numbers.median()
    if 30_000 < typical < 80_000:
        numbers = (numbers + EXCEL_EPOCH) * 86_400
    elif typical > 1e11:
        numbers = numbers / 1000
    millis = (numbers.where(numbers.abs() < 9e9) * 1000).round()
    return pd.to_datetime(millis, unit="ms", utc=True).astype(DTYPE)


def _parse(text: pd.Series) -> pd.Series:
    numeric = text.str.fullmatch(r"\d+([.,]\d+)?")
    if numeric.any() and numeric.sum() >= (text != "").sum() / 2:
        return _from_numbers(read_numbers(text.where(numeric)))
    for name, offset in ZONES.items():
        text = text.str.replace(f" {name}", f" {offset}")
    moments = _to_utc(text, format="ISO8601")
    parts = text.str.extract(DAY_AND_MONTH).dropna()
    first, second = parts[0].astype(int), parts[2].astype(int)
    if (first > 12).any() or (second > 12).any() or parts.empty:
        orders = [bool((first > 12).any())]
    else:
        orders = [False, True]
    rest = text[moments.isna() & text.str.contains(r"\d")]
    # Where both orders of day and month fit, the job is the one that took fewer months.
    readings = [_spelled(rest, dayfirst) for dayfirst in orders]
    return moments.fillna(min(readings, key=lambda read: read.max() - read.min()))


def _spelled(text: pd.Series, dayfirst: bool) -> pd.Series:
    moments = _to_utc(text, dayfirst=dayfirst)  # fast, in the format of the first
    return moments.fillna(_to_utc(text[moments.isna()], dayfirst=dayfirst, format="mixed"))


def _to_utc(text: pd.Series, dayfirst: bool = False, format: str | None = None) -> pd.Series:
    with warnings.catch_warnings(action="ignore"):  # pandas warns of each format it guesses
        moments = pd.to_datetime(text, errors="coerce", utc=True, dayfirst=dayfirst, format=format)
    return moments.astype(DTYPE)
