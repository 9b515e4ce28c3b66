"""Cells that hold lists or objects: an answer in each item, or a column in each key."""

import re
from functools import cache
from itertools import chain

import numpy as np
import pandas as pd

from crowdtell.schema import InputError

from ...phrases import quote, some
from ..cells import TEXT, by_column, is_text, text, typed_column
from ..names import USUAL, plain
from ..nested import parse_if_nested
from ..options import ROW
from ..source import Source, Unclear
from .keys import find_worker

SAMPLE_ROWS = 200
MOST_KEYS = 200
DEEPEST = 20


def expand_objects(source: Source, names: list[str] | None = None, depth: int = 0) -> None:
    """Add a column such as `meta.split` for each key, where objects have much the same keys."""
    table = source.table
    names = table.columns[table.dtypes == TEXT][:MOST_KEYS].tolist() if names is None else names
    for name in names if depth < DEEPEST else ():
        if name in source.objects or not _holds_objects(table[name]):
            continue
        objects = [
            x if isinstance(x, dict) else {} for x in map(parse_if_nested, table[name].tolist())
        ]
        keys = set(chain.from_iterable(objects))
        cells = len(keys) * sum(map(bool, objects))
        if len(keys) <= MOST_KEYS and sum(map(len, objects)) >= cells / 4:
            source.objects.append(name)
            added = _add(source, name, objects)
            source.inner += added if name in source.inner else []
            expand_objects(source, added, depth + 1)


def unnest(source: Source) -> None:
    """Give each item of a list a row: in the columns that the user named, or in plain ones."""
    paths = source.options.listed("unnest")
    while paths:
        # Columns that are there together are parallel. The others lie inside those.
        ready = [path for path in paths if source.find(path)] or paths[:1]
        _unnest(source, [source.named(path) for path in ready])
        paths = [path for path in paths if path not in ready]
    if source.options.wide or source.options.listed("worker"):
        return
    worker = find_worker(source)
    if not worker or text(source.table[worker].head(SAMPLE_ROWS)).str.contains("[,;|]").any():
        names = _plain_lists(source)
        if names and worker in (None, *names):
            _unnest(source, names)


def parallel_lists(source: Source) -> list[list[str]]:
    """The columns that may hold lists, grouped where their lists are as long in each row."""
    groups: dict[object, list[str]] = {}
    head = source.table.head(SAMPLE_ROWS).iloc[:, :MOST_KEYS]
    for name in head.columns[head.dtypes == TEXT]:
        lists = _items(head[name], source.options.separator)
        sizes, parts = tuple(map(len, lists)), list(chain.from_iterable(lists))
        opening = head[name].str[:1]
        several = sum(size > 1 for size in sizes)
        if not several or (several < len(sizes) / 4 and not opening.isin(["[", "{"]).any()):
            continue
        if head[name].str.contains("[,;|]").any():
            listed = all(str(part).count(" ") <= 3 for part in parts)
        else:  # by spaces
            listed = bool(_role(name)) and len(set(map(str, parts))) < len(parts) / 10
        if (opening == "{").any():
            groups[name] = [name]
        elif listed or (opening == "[").any():
            groups.setdefault(sizes, []).append(name)
    return list(groups.values())


def _plain_lists(source: Source) -> list[str]:
    """Lists that name both workers and labels, if only one group of columns does."""
    found = []
    for names in parallel_lists(source):
        roles = set(map(_role, names))
        for name in names:
            items = chain.from_iterable(_items(source.table[name].head(SAMPLE_ROWS), None))
            keys = {key for item in items if isinstance(item, dict) for key in item}
            roles |= {_role(str(key)) for key in keys} | ({"label"} if len(keys) > 1 else set())
        if {"worker", "label"} <= roles and not set(names) & set(source.objects):
            found.append(names)
    if len(found) > 1:
        raise Unclear(
            f"each of {some(names[0] for names in found)} holds a list of answers", source
        )
    return next(iter(found), [])


def _unnest(source: Source, names: list[str]) -> None:
    if ROW in names:
        raise InputError(f"{ROW} holds no lists")
    source.named(ROW)
    table = source.table
    lists = {name: _items(text(table[name]), source.options.separator) for name in names}
    sizes = np.array([list(map(len, each)) for each in lists.values()])
    if len(uneven := np.flatnonzero((sizes != sizes[0]).any(axis=0))):
        row = table[ROW].iloc[uneven[0]]
        raise InputError(f"the lists in {some(names)} differ in length in row {row}")
    if not sizes.any():
        raise InputError(f"{quote(names[0])} holds no lists")
    within = [name for name in table.columns if name.startswith(tuple(f"{n}." for n in names))]
    expanded = [name for name in within if name.rpartition(".")[0] in source.objects]
    rows = np.arange(len(table)).repeat(sizes[0])
    source.table = table.drop(columns=[*names, *expanded]).take(rows).reset_index(drop=True)
    source.aliases = {a: name for a, name in source.aliases.items() if name in source.table}
    source.inner = [name for name in source.inner if name in source.table]
    for name, each in lists.items():
        items = list(chain.from_iterable(each))
        if any(isinstance(item, dict) for item in items):
            source.inner += _add(source, name, [x if isinstance(x, dict) else {} for x in items])
        else:
            source.table[name] = typed_column(items)
            source.aliases[_singular(name)] = name
            source.inner.append(name)
    expand_objects(source, list(source.inner))
    if len(table) == 1:  # a document that only wraps the table
        source.table, source.inner = source.table.drop(columns=ROW), []
    source.notes.append(f"Took a row for each item in {some(names)}.")


def _add(source: Source, name: str, objects: list[dict]) -> list[str]:
    index = source.table.index
    columns = {f"{name}.{key}": typed_column(cells, index) for key, cells in by_column(objects)}
    columns = {path: cells for path, cells in columns.items() if path not in source.table}
    source.table = pd.concat([source.table, pd.DataFrame(columns, index)], axis=1)
    for path in columns:
        source.aliases.setdefault(plain(path[len(name) :]), path)
    return list(columns)


def _items(cells: pd.Series, separator: str | None) -> list[list]:
    """An object's items are its `key` and `value`. Other text is split where it is joined."""
    texts = cells.tolist()
    marks = {mark: sum(mark in cell for cell in texts[:SAMPLE_ROWS]) for mark in "|;,"}
    joiner = separator or (max(marks, key=marks.__getitem__) if any(marks.values()) else None)

    @cache
    def items(cell: str) -> list:
        value = parse_if_nested(cell)
        if isinstance(value, dict):
            return [
                {"key": k} | (v if isinstance(v, dict) else {"value": v}) for k, v in value.items()
            ]
        if isinstance(value, list | tuple):
            return list(value)
        return [part.strip() for part in cell.split(joiner)] if cell.strip() else []

    return list(map(items, texts))


def _holds_objects(cells: pd.Series) -> bool:
    return is_text(cells) and any(cell[:2] in ('{"', "{'") for cell in cells[:SAMPLE_ROWS].tolist())


def _singular(name: str) -> str:
    return re.sub("s$|list$", "", plain(name.rpartition(".")[2]))


def _role(name: str) -> str | None:
    return next((role for role in ("worker", "label") if _singular(name) in USUAL[role]), None)
