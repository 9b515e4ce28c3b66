"""How an id or a label is written to a CSV cell, and read back."""

import ast
import csv
import io
import json
import re
from collections.abc import Iterable

# Only text that starts this way can need a guard, so whole columns can be screened at once.
SUSPECT = "^[' \n]*[-=+@\t\r\uff0d\uff1d\uff0b\uff20]"

_SUSPECT = re.compile(SUSPECT)
_ARRAY = re.compile(r"\[('[^']*'\s+)+'[^']*'\]")  # as numpy prints it, without commas
_NUMBER = re.compile(r"[' ]*[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)? *")


def write_cell(value: object) -> str:
    """A value as text that no spreadsheet runs. A missing value is an empty cell."""
    if value is None or (isinstance(value, float) and value != value):
        return ""
    text = join_labels(value) if isinstance(value, list | tuple) else str(value)
    return f"'{text}" if _needs_guard(text) else text


def csv_lines(rows: Iterable[Iterable[object]]) -> bytes:
    """A small table as CSV in UTF-8."""
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(map(write_cell, row) for row in rows)
    return text.getvalue().encode()


def read_cell(text: str) -> str:
    """The text that `write_cell` guarded."""
    return text[1:] if text.startswith("'") and _needs_guard(text) else text


def join_labels(labels: Iterable[object]) -> str:
    """A multi-select label as `a|b`, or as a JSON list where that would not read back."""
    texts = [str(label) for label in labels]
    joined = "|".join(texts)
    unclear = any("|" in text for text in texts) or (len(texts) == 1 and ";" in joined)
    return json.dumps(texts, ensure_ascii=False) if unclear or joined[:1] == "[" else joined


def split_labels(text: str, separator: str = "|") -> list[str]:
    """The labels in a cell that is joined by `separator`, or is a JSON or Python list."""
    labels = parse_list(text)
    if labels is None:
        labels = text.split(separator)
    return [label for label in labels if label.strip()]


def parse_list(text: str) -> list[str] | None:
    """The items of a JSON or Python list, or None where the text is no such list."""
    text = text.strip()
    if text[:1] != "[" or text[-1:] != "]":
        return None
    if _ARRAY.fullmatch(text):
        return re.findall("'([^']*)'", text)
    for parse in (json.loads, ast.literal_eval):
        try:
            items = parse(text)
        except (ValueError, TypeError, SyntaxError, RecursionError, MemoryError):
            continue
        return [str(item) for item in items if item is not None]
    return None


def _needs_guard(text: str) -> bool:
    # Text that already starts with quotes gets one more, so that reading removes only ours.
    return bool(_SUSPECT.match(text)) and not _NUMBER.fullmatch(text)
