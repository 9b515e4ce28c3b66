"""A file of given pairs: the columns of its two sides, and the names of what they compare."""

import re
from hashlib import sha256
from pathlib import Path, PurePosixPath

import pandas as pd

from crowdtell.collector.hosted.media import MEDIA
from crowdtell.collector.hosted.setup import Item
from crowdtell.estimators.phrases import quote, some
from crowdtell.estimators.readers.names import plain
from crowdtell.schema import InputError
from crowdtell.schema.columns import SIDES
from crowdtell.schema.kinds.pair import RESERVED_NAMES

from .content import CONTENT, read_content

PAIR_ROLES = [f"{side} {role}" for role in (*CONTENT, "name") for side in SIDES]
PROMPT_NAMES = ("prompt", "question", "instruction", "input", "source", "context", "query")
MARKS = (("left", "right"), ("a", "b"), ("1", "2"), ("first", "second"))
STEMS = {
    "text": "text|response|output|answer|completion|sentence|summary|translation|option|",
    "image": "(image|img|picture|photo)(url|path|file)?",
    "audio": "(audio|recording|clip|sound)(url|path|file)?",
    "name": "(model|system|item)(name|id)?|name|id",
}
LONGEST_NAME = 100


def pair_columns(table: pd.DataFrame, named: list[str | None]) -> dict[str, str]:
    """By role, such as "left text". Empty where the table holds no pairs."""
    found = {role: _side_columns(table, stem) for role, stem in STEMS.items()}
    found["text"] = list(filter(None, named)) or found["text"]
    if sides := found.pop("text"):
        found = {role: own for role, own in found.items() if own != sides}
        found[_role_of(table[sides[0]], found)] = sides
    if not any(found.get(role) for role in CONTENT):
        if names := found.get("name"):
            raise InputError(
                f"The columns {some(names)} name pairs. Say which columns workers are to see, "
                "with --left-column and --right-column."
            )
        return {}
    return {
        f"{side} {role}": name
        for role, names in found.items()
        for side, name in zip(SIDES, names, strict=False)
    }


def name_sides(rows: list[dict[str, str]], columns: dict[str, str], naming: str | None) -> str:
    """Give each row's sides a name, and say from what. `naming` is how an earlier file did.

    Outputs for a prompt, or contents that never recur, are taken to be of two systems.
    """
    if "left name" in columns:
        return "given names"
    role = next(role for role in CONTENT if f"left {role}" in columns)
    if naming not in ("columns", "content"):
        contents = [row[f"{side} {role}"] for row in rows for side in SIDES]
        recur = len(set(contents)) < 0.75 * len(contents)
        naming = "content" if recur and columns.keys().isdisjoint(CONTENT) else "columns"
    for side in SIDES:
        own = f"{side} {role}"
        for row in rows:
            row[f"{side} name"] = as_name(columns[own] if naming == "columns" else row[own])
    return naming


def read_sides(row: dict[str, str], folder: Path) -> tuple[Item, ...]:
    sides = []
    for side in SIDES:
        cells = {role: row.get(f"{side} {role}", "") for role in CONTENT}
        try:
            sides.append(read_content(check_name(row[f"{side} name"]), cells, folder))
        except InputError as error:
            raise InputError(f"on the {side}, {error}") from error
    if sides[0].task == sides[1].task:
        raise InputError(f"it compares {quote(sides[0].task)} with itself")
    return tuple(sides)


def check_name(name: str) -> str:
    if name.casefold() in RESERVED_NAMES:
        raise InputError(f"an item's name cannot be an answer too: {some(RESERVED_NAMES)}")
    return name


def _side_columns(table: pd.DataFrame, stem: str) -> list[str]:
    """Two columns such as `text_a` and `text_b`, or `left_image` and `right_image`."""
    for marks in MARKS:
        patterns = [re.compile(f"({stem}){mark}|{mark}({stem})") for mark in marks]
        found = [[x for x in table.columns if p.fullmatch(plain(x))] for p in patterns]
        if all(found):
            return [names[0] for names in found]
    return []


def _role_of(cells: pd.Series, found: dict[str, list[str]]) -> str:
    """The role of a column whose name may not say it."""
    for role, types in MEDIA.items():
        paths = (PurePosixPath(str(cell).strip().partition("?")[0].lower()) for cell in cells[:100])
        files = all(path.suffix in types or str(path).startswith(f"data:{role}/") for path in paths)
        if files or re.match(STEMS[role], plain(str(cells.name))):
            return "text" if found.get(role) else role
    return "text"


def as_name(text: str) -> str:
    """Content or a header, made fit to name an item."""
    if text.casefold() in RESERVED_NAMES:
        return f"({text})"
    if len(text) <= LONGEST_NAME and text.isprintable():
        return text
    start = " ".join("".join(c if c.isprintable() else " " for c in text[:60]).split())
    return f"{start}… {sha256(text.encode()).hexdigest()[:8]}"
