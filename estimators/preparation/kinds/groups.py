"""The answers by question, and the kinds that the user or the table declares."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from crowdtell.schema import InputError

from ...encoding import rows_by
from ...kinds import KINDS
from ...phrases import quote, some
from ...sets import distinct_labels

NAMES = tuple(KINDS)
NAMES_IN_WORDS = f"{', '.join(NAMES[:-1])} or {NAMES[-1]}"
ONE_CHOICE = "one choice"  # a platform's word for `single` or `rating`, where it cannot tell which
DECLARED = "kind_declared"  # a column, in a table of the snippet's whose `single` is no guess
SAMPLE = 5_000  # distinct cells

Named = str | Mapping[str, str] | None


@dataclass(frozen=True)
class Group:
    """The answers to one question. `codes` are positions in `labels`, or -1 for a missing one."""

    question: str
    declared: str
    rows: np.ndarray | slice
    codes: np.ndarray
    labels: list[Any]

    @cached_property
    def counts(self) -> dict[Any, int]:
        """How often each label that is not blank was given, with a list as a tuple."""
        given = self.codes if self.codes.min() >= 0 else self.codes[self.codes >= 0]
        uses = zip(self.labels, np.bincount(given).tolist(), strict=True)
        return {label: times for label, times in uses if not _is_blank(label)}

    @property
    def has_lists(self) -> bool:
        return any(isinstance(label, tuple) for label in self.labels)

    def blank_or(self, labels: list[Any]) -> np.ndarray:
        """Which answers are blank, missing or one of `labels`."""
        wanted = set(labels)
        found = [label in wanted or _is_blank(label) for label in self.labels]
        return np.array([*found, True])[self.codes] if any(found) else self.codes < 0


def find_groups(answers: pd.DataFrame) -> Iterator[Group]:
    keys = {name: _without_gaps(answers[name]) for name in ("question", "kind") if name in answers}
    varied = [name for name, cells in keys.items() if (cells != cells.iloc[0]).any()]
    for rows in rows_by(pd.DataFrame(keys), *varied).values() if varied else [slice(None)]:
        first = 0 if isinstance(rows, slice) else rows[0]
        own = {name: str(cells.iloc[first]) for name, cells in keys.items()}
        question, kind = own.get("question", ""), own.get("kind", "")
        if kind not in (*NAMES, ONE_CHOICE, ""):
            raise InputError(f"the column 'kind' takes {NAMES_IN_WORDS}, not {quote(kind)}")
        yield Group(question, kind, rows, *distinct_labels(answers["label"].iloc[rows]))


def named_kinds(named: Named, questions: list[str]) -> Mapping[str, str]:
    """By question, the kind that the user gave it."""
    chosen = {"": named} if isinstance(named, str) else named or {}
    if wrong := set(chosen.values()) - set(NAMES):
        raise InputError(f"--kind takes {NAMES_IN_WORDS}, not {some(sorted(wrong))}")
    if unknown := set(chosen) - {*questions, ""}:
        known = f"the questions are {some(questions)}" if any(questions) else "leave the name out"
        raise InputError(f"there is no question named {some(sorted(unknown))}; {known}")
    kinds = {name: chosen.get(name, chosen.get("")) for name in questions}
    return {name: kind for name, kind in kinds.items() if kind}


def kinds_of_scales(questions: Iterable[str]) -> dict[str, str]:
    """A question to which the user gave a scale is a rating."""
    return dict.fromkeys(questions, "rating")


def _without_gaps(cells: pd.Series) -> pd.Series:
    return cells.astype(object).fillna("") if cells.hasnans else cells


def _is_blank(label: Any) -> bool:
    return isinstance(label, str) and not label.strip()
