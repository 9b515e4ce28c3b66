"""What a reader is given, and what it gives back."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from pathlib import Path

import pandas as pd

from crowdtell.schema import InputError
from crowdtell.schema.strings import STR

from ..phrases import some
from .names import find


@dataclass(frozen=True)
class Options:
    """What a user may say about their files. Whatever they leave out is inferred.

    task, worker, question, seconds, gold_column: the column that holds each.
    label: the column or columns that hold answers; `*` matches any text.
    kind: `single`, `multi`, `rating` or `text`, for all questions or by question.
    missing: the text, such as `NA`, that stands for no answer.
    wide: there is a column for each worker.
    encoding: of text files that are not UTF-8.
    sheet: the sheet or sheets of a workbook; `*` matches any text.
    """

    task: str | None = None
    worker: str | None = None
    label: str | Sequence[str] = ()
    question: str | None = None
    seconds: str | None = None
    gold_column: str | None = None
    kind: str | Mapping[str, str] | None = None
    missing: str | None = None
    wide: bool = False
    encoding: str | None = None
    sheet: str | Sequence[str] = ()

    @property
    def labels(self) -> list[str]:
        return _listed(self.label)

    @property
    def sheets(self) -> list[str]:
        return _listed(self.sheet)


@dataclass
class Source:
    """One file as a table of text, with "" for an empty cell, and a log of how it was read.

    Only a table with crowdtell's own column names may have behaviors that are numbers already.
    """

    path: Path
    table: pd.DataFrame
    options: Options = Options()
    integers: frozenset[str] = frozenset()  # columns that the format itself typed as integers
    sheet: str = ""
    own_name: str = ""  # among several files or sheets; it may be a worker's
    content: pd.Series | None = None  # what each task showed
    layout: str = ""
    notes: list[str] = field(default_factory=list)
    skipped: Counter[str] = field(default_factory=Counter)

    def find(self, *names: str) -> str | None:
        return find(self.table.columns, names)

    def has(self, *names: str) -> bool:
        return all(self.find(name) for name in names)

    def cells(self, *names: str) -> pd.Series:
        """The first of these columns that there is, or else empty cells."""
        name = self.find(*names)
        return self.table[name] if name else pd.Series("", self.table.index, dtype=STR)

    def column(self, role: str, *names: str) -> str | None:
        """The column that the user named for a role, or else the first of `names`."""
        if named := getattr(self.options, role):
            if found := self.find(named):
                return found
            raise self.lacks(f"no column named {named!r}")
        return self.find(*names)

    def require(self, role: str, *names: str) -> str:
        if name := self.column(role, *names):
            return name
        raise self.lacks(f"no {role} column", f"name it with --{role}")

    def chosen(self, names: Sequence[str], prefix: str = "") -> list[str]:
        """Those of `names` that the user chose with the label option."""
        return choose(names, [label.removeprefix(prefix) for label in self.options.labels], "label")

    def skip(self, rows: pd.Series, reason: str) -> None:
        """Take rows out of the table, and count them."""
        if rows.any():
            self.skipped[reason] += int(rows.sum())
            self.table = self.table[~rows]

    def lacks(self, what: str, fix: str = "") -> InputError:
        columns = some(self.table.columns, 12)
        cause = f"found {what} among {columns}{'; ' + fix if fix else ''}"
        return InputError(f"{cause}. {self.notes[0]}" if self.sheet and self.notes else cause)


def choose(names: Sequence[str], patterns: Sequence[str], option: str) -> list[str]:
    chosen: list[str] = []
    for pattern in patterns:
        matches = [name for name in names if fnmatchcase(name.lower(), pattern.lower())]
        exact = None if "*" in pattern else find(names, [pattern])
        if not (exact or matches):
            raise InputError(f"--{option} {pattern!r} matches none of {some(names, 12)}")
        chosen += [exact] if exact else matches
    return list(dict.fromkeys(chosen))


def _listed(value: str | Sequence[str] | None) -> list[str]:
    return [value] if isinstance(value, str) else list(value or ())
