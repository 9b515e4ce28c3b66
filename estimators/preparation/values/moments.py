"""Dates and times, in UTC."""

import warnings

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from crowdtell.schema.strings import STR

from .numbers import cast, read_numbers

DTYPE = pd.DatetimeTZDtype("us", "UTC")
ZONES = {"PST": "-0800", "PDT": "-0700", "EST": "-0500", "EDT": "-0400", "UTC": "+0000"}
DAY_AND_MONTH = r"^(?P<first>\d\d?)[-./](?P<second>\d\d?)[-./]\d{2,4}\b"
ZONE_AND_YEAR = r" ([-+]\d{4}) (\d{4})$"  # as Mechanical Turk ends a date
EXCEL_EPOCH = -25569  # in days
MONTH_FIRST, DAY_FIRST = DATE_ORDERS = ("mdy", "dmy")

Readings = dict[str, pd.Series]


def read_moments(cells: pd.Series) -> pd.Series:
    """Timestamps, NaT where unreadable. One without a zone is taken to be in UTC."""
    readings = read_in_each_order(cells)
    return readings[likelier_order(readings)]


def likelier_order(readings: Readings) -> str:
    """The one under which the job took less time."""
    return min(readings, key=lambda order: readings[order].max() - readings[order].min())


def read_in_each_order(cells: pd.Series) -> Readings:
    """By date order: two readings where day and month fit either way, and else one."""
    if cells.dtype.kind == "M":
        return {"": cells.dt.tz_convert("UTC") if cells.dt.tz else cells.dt.tz_localize("UTC")}
    if cells.dtype.kind in "iuf":
        return {"": _from_numbers(cells.astype(float))}
    text = cells.astype(STR)
    for zone in ("UTC", None):
        try:
            moments = cast(text, pa.timestamp("us", zone))
        except pa.ArrowInvalid:
            continue
        return {"": moments.cast(pa.timestamp("us", "UTC")).to_pandas().set_axis(cells.index)}
    codes, distinct = text.fillna("").factorize()
    readings = _parse(pd.Series(distinct).str.strip())
    return {order: each.take(codes).set_axis(cells.index) for order, each in readings.items()}


def seconds_between(start: pd.Series, end: pd.Series) -> pd.Series:
    """With day and month the wrong way round, work that passes midnight would take a month."""
    spans = []
    for both in read_in_each_order(pd.concat([start, end], ignore_index=True)).values():
        began, ended = (x.set_axis(end.index) for x in (both[: len(start)], both[len(start) :]))
        spans.append((ended - began).dt.total_seconds())
    return spans[0].mask(spans[-1].abs() < spans[0].abs(), spans[-1])


def _from_numbers(numbers: pd.Series) -> pd.Series:
    """Excel's days, or seconds or milliseconds since 1970."""
    typical = numbers.median()
    if 30_000 < typical < 80_000:
        numbers = (numbers + EXCEL_EPOCH) * 86_400
    elif typical > 1e11:
        numbers = numbers / 1000
    millis = (numbers.where(numbers.abs() < 9e9) * 1000).round()
    return pd.to_datetime(millis, unit="ms", utc=True).astype(DTYPE)


def _parse(text: pd.Series) -> Readings:
    numeric = text.str.fullmatch(r"\d+([.,]\d+)?")
    if numeric.any() and numeric.sum() >= (text != "").sum() / 2:
        return {"": _from_numbers(read_numbers(text.where(numeric)))}
    for name, offset in ZONES.items():
        text = text.str.replace(f" {name}", f" {offset}")
    text = text.str.replace(ZONE_AND_YEAR, r" \2 \1", regex=True)  # a format that pandas knows
    moments = _to_utc(text, format="ISO8601")
    rest = text[moments.isna() & text.str.contains(r"\d")]
    return {
        order: moments.fillna(_spelled(rest, order == DAY_FIRST)) for order in _fitting_orders(rest)
    }


def _fitting_orders(text: pd.Series) -> list[str]:
    parts = pc.extract_regex(pa.array(text, pa.large_string()), DAY_AND_MONTH).drop_null()
    first, second = (pc.struct_field(parts, at).cast(pa.int8()).to_numpy() for at in (0, 1))
    if (first > 12).any():
        return [DAY_FIRST]
    return [MONTH_FIRST] if (second > 12).any() or (first == second).all() else list(DATE_ORDERS)


def _spelled(text: pd.Series, dayfirst: bool) -> pd.Series:
    moments = _to_utc(text, dayfirst=dayfirst)  # fast, in the format of the first
    return moments.fillna(_to_utc(text[moments.isna()], dayfirst=dayfirst, format="mixed"))


def _to_utc(text: pd.Series, dayfirst: bool = False, format: str | None = None) -> pd.Series:
    with warnings.catch_warnings(action="ignore"):  # pandas warns of each format it guesses
        moments = pd.to_datetime(text, errors="coerce", utc=True, dayfirst=dayfirst, format=format)
    return moments.astype(DTYPE)
