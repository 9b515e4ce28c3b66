"""What a reader is given, and what it gives back."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from functools import reduce
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from crowdtell.schema import InputError

from ..phrases import quote, some
from ..preparation.spelling import fold
from .cells import text
from .names import Spellings, find
from .options import FILE, NOBODY, ROW, Options

Change = dict[str, Any]  # of options


class Unclear(InputError):
    """The file may well hold answers, but not in one certain way.

    `changes` are the options that might settle it. Where there are none, `source` is searched.
    """

    def __init__(
        self, reason: str, source: "Source | None" = None, changes: Sequence[Change] = ()
    ) -> None:
        super().__init__(reason)
        self.source, self.changes = source, changes


class Doubt(NamedTuple):
    """A sign of a misreading. It stops the reading, unless the user gave `option` themselves."""

    reason: str
    option: str


class Part(NamedTuple):
    """A file or a sheet, and the number of rows that it gave."""

    path: Path
    sheet: str
    rows: int


@dataclass
class Source:
    """One file as a table, and a log of how it was read.

    A column is text, with "" for an empty cell, unless its format or frame gave it another type.
    """

    path: Path
    table: pd.DataFrame
    options: Options = field(default_factory=Options)
    sheet: str = ""
    own_name: str = ""  # among several files or sheets; it may be a worker's
    files: list[str] = field(default_factory=list)  # where several were joined into one table
    aliases: dict[str, str] = field(default_factory=dict)  # short names of nested columns
    inner: list[str] = field(default_factory=list)  # the columns that were side by side in a row
    objects: list[str] = field(default_factory=list)  # the columns whose keys are columns too
    keys: dict[str, list[str]] = field(default_factory=dict)  # the columns of task and worker
    parts: list[Part] = field(default_factory=list)  # of which the table was made, in order
    workers: pd.Series | None = None  # by row, where that is not simply the column of `keys`
    header_rows: int = 0  # at the top of the table
    platform: bool = False  # whether a platform's signature was found
    own_format: bool = False  # whether it has crowdtell's own columns, and no others
    machines: list[str] = field(default_factory=list)  # whose answers were columns
    unused: list[str] = field(default_factory=list)
    content: pd.Series | None = None  # what each task showed
    ids: pd.DataFrame | None = None  # by task, the columns that name it too
    shown: list[str] = field(default_factory=list)  # the columns of that content
    layout: str = ""
    notes: list[str] = field(default_factory=list)
    skipped: Counter[str] = field(default_factory=Counter)
    doubts: list[Doubt] = field(default_factory=list)
    _spellings: Spellings | None = None

    def __post_init__(self) -> None:
        self.parts = self.parts or [Part(self.path, self.sheet, len(self.table))]

    def fresh(self, options: Options) -> "Source":
        """A copy of a file that is yet to be read, to read it with other options."""
        table = self.table.copy(deep=False)
        return Source(self.path, table, options, self.sheet, self.own_name, notes=[*self.notes])

    def find(self, *names: str) -> str | None:
        """The column that bears the earliest of these names, however either is spelled."""
        if self._spellings is None or self._spellings.columns is not self.table.columns:
            self._spellings = Spellings(self.table.columns)
        if found := self._spellings.find(names):
            return found
        return self.aliases.get(find(self.aliases, names) or "") if self.aliases else None

    def has(self, *names: str) -> bool:
        return all(self.find(name) for name in names)

    def cells(self, *names: str) -> pd.Series:
        """The first of these columns that there is, as text, or else empty cells."""
        name = self.find(*names)
        return text(self.table[name]) if name else pd.Series("", self.table.index)

    def column(self, role: str, *names: str) -> str | None:
        """The column that the user named for a role, or else the first of `names`."""
        named = self.options.listed(role)
        return self.joined(*named) if named else self.find(*names)

    def require(self, role: str, *names: str) -> str:
        if name := self.column(role, *names):
            return name
        raise self.lacks(f"no {role} column", f"name it with --{role}")

    def named(self, name: str) -> str:
        """A column that must be there, or one that any table has."""
        if name not in self.table and name in (ROW, FILE, NOBODY):
            self.table.insert(len(self.table.columns), name, self._implicit(name))
        if found := self.find(name):
            return found
        raise InputError(f"found no column named {name!r} among {some(self.table.columns, 12)}")

    def joined(self, *names: str) -> str:
        """One column for several that are an id together."""
        first, *rest = columns = [self.named(name) for name in names]
        if rest:
            parts = [text(self.table[name]).str.strip() for name in columns]
            empty = np.logical_and.reduce([part == "" for part in parts])
            first = " / ".join(columns)
            self.table[first] = reduce(lambda x, y: x + " / " + y, parts).mask(empty, "")
        return first

    def _implicit(self, name: str) -> pd.Series:
        rows = self.table.index
        if name == FILE:
            return pd.Series(self.own_name or self.path.stem, rows)
        return text(pd.Series(rows + 1, rows)) if name == ROW else self.anonymous(rows)

    def anonymous(self, rows: pd.Index) -> pd.Series:
        """A worker for each row, under an id that stays off the lists of whom to pay or block."""
        prefix = f"anonymous-{self.own_name}-" if self.own_name else "anonymous-"
        return prefix + text(pd.Series(range(1, len(rows) + 1), rows))

    def reserved_columns(self) -> set[str]:
        """The columns that an option names for a role other than answers, and the implicit ones."""
        roles = ("task", "worker", "question", "seconds", "gold_column", "group")
        named = {self.find(name) or "" for role in roles for name in self.options.listed(role)}
        return named | {ROW, FILE, NOBODY}

    def chosen(self, names: Sequence[str], prefix: str = "") -> list[str]:
        """Those of `names` that the user chose with the label option."""
        patterns = [label.removeprefix(prefix) for label in self.options.listed("label")]
        return choose(names, patterns, "label")

    def skip(self, rows: pd.Series, reason: str) -> None:
        """Take rows out of the table, and count them."""
        if rows.any():
            self.skipped[reason] += int(rows.sum())
            self.table = self.table[~rows].copy(deep=False)

    def keep_rows(self) -> None:
        """Apply the `where` option. Of several values for one column, any will do."""
        values: dict[tuple[str, str], set[str]] = {}
        for condition in self.options.listed("where"):
            if not (parts := re.fullmatch(r"(.+?)(!?=)(.*)", condition, re.S)):
                raise InputError(f"--where takes COLUMN=VALUE or COLUMN!=VALUE, not {condition!r}")
            values.setdefault((self.named(parts[1]), parts[2]), set()).add(fold(parts[3]))
        for (name, test), wanted in values.items():
            cells = text(self.table[name])
            found = cells.isin([cell for cell in cells.unique() if fold(cell) in wanted])
            if not (kept := found if test == "=" else ~found).any() and not self.own_name:
                raise InputError(f"--where keeps no rows: {quote(name)} has {some(cells.unique())}")
            self.skip(~kept, "that --where leaves out")

    def doubt(self, reason: str, option: str) -> None:
        self.doubts.append(Doubt(reason, option))

    def lacks(self, what: str, fix: str = "") -> Unclear:
        columns = some((name for name in self.table.columns if name[0] != ":"), 12)
        cause = f"found {what} among {columns}{'; ' + fix if fix else ''}"
        return Unclear(f"{cause}. {self.notes[0]}" if self.sheet and self.notes else cause, self)


def choose(names: Sequence[str], patterns: Sequence[str], option: str) -> list[str]:
    chosen: list[str] = []
    spellings = Spellings(pd.Index(names if patterns else []))
    for pattern in patterns:
        if (pattern in names or "*" not in pattern) and (exact := spellings.find([pattern])):
            chosen.append(exact)
            continue
        glob = pattern.lower().replace("[", "[[]")
        if not (matches := [name for name in names if fnmatchcase(name.lower(), glob)]):
            raise InputError(f"--{option} {pattern!r} matches none of {some(names, 12)}")
        chosen += matches
    return list(dict.fromkeys(chosen))
