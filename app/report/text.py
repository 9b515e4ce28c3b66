"""Users' values, cut down to what a page can show."""

import math
from typing import Any

import pandas as pd

LONGEST = 80


def short(value: object, longest: int = LONGEST) -> str:
    if isinstance(value, list | tuple):
        return short(", ".join(map(str, value)) or "none apply", 2 * longest)
    text = str(value)
    half = longest // 2
    # Addresses and paths differ at their end.
    return text if len(text) <= longest else f"{text[: half - 1]}…{text[-half:]}"


def figure(value: Any) -> float | None:
    return None if value is None or math.isnan(value) else float(value)


def records(table: pd.DataFrame) -> list[dict[Any, Any]]:
    return table.astype(object).where(table.notna(), None).to_dict("records")
