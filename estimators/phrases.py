"""Pieces of the sentences that tell a user what happened to their data."""

from collections.abc import Iterable

VERDICTS = ("keep", "retrain", "exclude", "unsure")


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def quote(value: object, longest: int = 60) -> str:
    text = str(value)
    return repr(text if len(text) <= longest else text[: longest - 1] + "…")


def some(values: Iterable[object], most: int = 5) -> str:
    """The first few values, quoted, and how many follow."""
    return first([quote(value) for value in values], most)


def first(phrases: list[str], most: int = 5, separator: str = ", ") -> str:
    rest = f" and {len(phrases) - most:,} more" if len(phrases) > most else ""
    return separator.join(phrases[:most]) + rest
