"""Each answer's kind, with multi-select labels as lists and empty answers gone."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from crowdtell.schema import InputError

from ..encoding import rows_by
from ..kinds.rating.recognize import recognize
from ..phrases import count, quote, some
from ..sets import distinct_labels
from .inference import SAMPLE, infer_kind, shown
from .values.sets import BAR, COMMA, find_separator, read_set

KINDS = ("single", "multi", "rating", "pair", "text")
KINDS_IN_WORDS = f"{', '.join(KINDS[:-1])} or {KINDS[-1]}"
ONE_CHOICE = "one choice"  # a platform's word for `single` or `rating`, where it cannot tell which

Named = str | Mapping[str, str] | None
Rows = np.ndarray | slice


@dataclass(frozen=True)
class Group:
    """The answers to one question. `codes` are positions in `labels`, or -1 for a missing one."""

    question: str
    declared: str
    rows: Rows
    codes: np.ndarray
    labels: list[Any]

    def counts(self) -> dict[Any, int]:
        given = self.codes if self.codes.min() >= 0 else self.codes[self.codes >= 0]
        times = np.bincount(given).tolist()
        return {x: n for x, n in zip(self.labels, times, strict=True) if not _is_blank(x)}

    def where(self, labels: list[Any]) -> np.ndarray:
        """Which answers are one of `labels`, blank or missing."""
        wanted = set(labels)
        found = [label in wanted or _is_blank(label) for label in self.labels]
        return np.array([*found, True])[self.codes] if any(found) else self.codes < 0


def settle_kinds(
    answers: pd.DataFrame,
    notes: list[str],
    named: Named = None,
    split: bool = False,
    separator: str | None = None,
    groups: list[Group] | None = None,
) -> pd.DataFrame:
    """Give each question the kind that the user named, its `kind` column says, or its labels show.

    named: for all questions or by question, where "" stands for the rest.
    split: the labels come from a file's cells, where text such as `a|b` is a set.
    separator: what joins a set. A question in whose cells it occurs is a multi-select.
    groups: those of `find_groups`, where the caller has them already.
    """
    groups = groups or list(find_groups(answers))
    chosen = _chosen(named, [group.question for group in groups])
    kinds, unused = np.zeros(len(answers), np.int8), np.zeros(len(answers), bool)
    sets, odd, skipped = None, [], 0
    for group in groups:
        kind = chosen.get(group.question) or group.declared
        slips: list[Any] = []
        if not kind and separator and any(separator in str(cell) for cell in group.labels):
            kind = "multi"
        elif kind in ("", ONE_CHOICE):
            kind, slips = _infer(answers, group, len(groups) == 1, split, notes)
            if kind == "single" and _is_rating(answers, group, len(groups) == 1, notes):
                kind = "rating"
        elif kind not in ("multi", "text") and any(isinstance(x, tuple) for x in group.labels):
            raise InputError(f"some labels are lists, but their kind is {kind!r}; make it 'multi'")
        kinds[group.rows] = KINDS.index(kind)
        if kind == "multi":
            sets = answers["label"].to_numpy(object, copy=True) if sets is None else sets
            joiner = separator or _separator(group, group.question in chosen, split)
            sets[group.rows] = _as_lists(group, joiner)
        else:
            unused[group.rows] = group.where(slips)
            odd += slips
            skipped += sum(map(group.counts().__getitem__, slips)) if slips else 0
    answers = answers.copy(deep=False)
    answers["kind"] = _kind_column(kinds)
    if sets is not None:
        answers["label"] = sets
    if skipped:
        notes.append(
            f"Left out {count(skipped, 'answer')} with several labels, where nearly all give one: "
            f"{some(map(shown, odd), 3)}. Pass --kind multi if several were allowed."
        )
    if empty := int(unused.sum()) - skipped:
        notes.append(f"Skipped {count(empty, 'empty cell')}: no answer was given there.")
    if unused.any():
        answers = answers[~unused].reset_index(drop=True)
    return _singles_as_sets(answers, notes) if len(groups) > 1 else answers


def _infer(
    answers: pd.DataFrame, group: Group, alone: bool, split: bool, notes: list[str]
) -> tuple[str, list[Any]]:
    """The kind, and the labels that are slips."""
    if group.declared == ONE_CHOICE:
        return "single", []
    cells, tasks = (answers[name].iloc[group.rows] for name in ("label", "task"))
    found = infer_kind(group.question, cells, tasks, group.counts(), alone)
    if found.kind == "multi" and not split and isinstance(found.joined[0], str):
        notes.append(
            f"Took {quote(found.joined[0])} as one label. "
            "If it joins several, pass read_answers(table)."
        )
        return "single", []
    return found.kind, [] if found.kind == "multi" else found.joined


def _is_rating(answers: pd.DataFrame, group: Group, alone: bool, notes: list[str]) -> bool:
    if any(isinstance(label, tuple) for label in group.labels):
        return False
    labels, tasks, workers = (answers[n].iloc[group.rows] for n in ("label", "task", "worker"))
    if isinstance(labels.dtype, pd.StringDtype):  # as codes, the text is not hashed again
        labels = pd.Series(pd.Categorical.from_codes(group.codes, pd.Index(group.labels)))
    if why := recognize(labels, tasks.set_axis(labels.index), workers):
        notes.append(
            f"Read {'the answers' if alone else quote(group.question)} as ratings, as {why}. "
            "Pass --kind single if they are unordered classes."
        )
    return bool(why)


def _separator(group: Group, named: bool, split: bool) -> str:
    texts = [cell for cell in group.labels if isinstance(cell, str)]
    found = find_separator(texts[:: 1 + len(texts) // SAMPLE], declared=True) or BAR
    if named:
        joined = any(cell[:1] == "[" or not {*cell}.isdisjoint("|;\n") for cell in texts)
        return COMMA if found == BAR and not joined else found
    # A file that declares its kinds is ours, in which a comma is part of a label.
    return BAR if group.declared and split and found.startswith(COMMA) else found


def _as_lists(group: Group, separator: str) -> np.ndarray:
    def as_list(cell: Any) -> list:
        if isinstance(cell, str):
            return read_set(cell, separator)
        return list(cell) if isinstance(cell, tuple) else [cell]

    return np.fromiter(map(as_list, [*group.labels, ()]), object)[group.codes]


def _kind_column(kinds: np.ndarray) -> Any:
    names = pa.array(KINDS, pa.large_string())
    same = kinds.min() == kinds.max()
    return (pa.repeat(names[kinds[0]], len(kinds)) if same else names.take(kinds)).to_pandas().array


def _is_blank(label: Any) -> bool:
    return isinstance(label, str) and not label.strip()


def _singles_as_sets(answers: pd.DataFrame, notes: list[str]) -> pd.DataFrame:
    """Tasks may ask the same question with radio buttons here and checkboxes there."""
    single, multi = ((answers["kind"] == kind).to_numpy() for kind in ("single", "multi"))
    if "question" in answers and multi.any():
        single = single & answers["question"].isin(answers["question"][multi].unique()).to_numpy()
    if not (single.any() and multi.any()):
        return answers
    notes.append(f"Took {count(single.sum(), 'single choice')} in a multi-select as sets of one.")
    pairs = zip(answers["label"], single, strict=True)
    labels = np.fromiter(([label] if alone else label for label, alone in pairs), object)
    return answers.assign(kind=answers["kind"].mask(single, "multi"), label=labels)


def find_groups(answers: pd.DataFrame) -> Iterator[Group]:
    keys = answers[[name for name in ("question", "kind") if name in answers]]
    gaps = [name for name in keys.columns if keys[name].hasnans]
    keys = keys.assign(**{name: keys[name].astype(object).fillna("") for name in gaps})
    varied = [name for name in keys.columns if (keys[name] != keys[name].iloc[0]).any()]
    for rows in rows_by(keys, *varied).values() if varied else [slice(None)]:
        at = 0 if isinstance(rows, slice) else rows[0]
        question, kind = (str(keys[n].iloc[at]) if n in keys else "" for n in ("question", "kind"))
        if kind not in (*KINDS, ONE_CHOICE, ""):
            raise InputError(f"the column 'kind' takes {KINDS_IN_WORDS}, not {quote(kind)}")
        yield Group(question, kind, rows, *distinct_labels(answers["label"].iloc[rows]))


def _chosen(named: Named, questions: list[str]) -> Mapping[str, str]:
    chosen = {"": named} if isinstance(named, str) else named or {}
    if wrong := set(chosen.values()) - set(KINDS):
        raise InputError(f"--kind takes {KINDS_IN_WORDS}, not {some(sorted(wrong))}")
    if unknown := set(chosen) - {*questions, ""}:
        known = f"the questions are {some(questions)}" if any(questions) else "leave the name out"
        raise InputError(f"there is no question named {some(sorted(unknown))}; {known}")
    kinds = {name: chosen.get(name, chosen.get("")) for name in questions}
    return {name: kind for name, kind in kinds.items() if kind}
