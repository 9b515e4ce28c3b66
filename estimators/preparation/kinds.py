"""Each answer's kind, with multi-select labels as lists and empty answers gone."""

from collections.abc import Iterator, Mapping

import numpy as np
import pandas as pd

from crowdtell.schema import InputError
from crowdtell.schema.strings import STR

from ..encoding import rows_by
from ..phrases import count, quote, some
from ..sets import SETS
from .values.kinds import KINDS, SAMPLE, find_separator, infer_kind, read_set
from .values.labels import read_sets

Named = str | Mapping[str, str] | None
Rows = np.ndarray | slice

KINDS_IN_WORDS = f"{', '.join(KINDS[:-1])} or {KINDS[-1]}"


def settle_kinds(
    answers: pd.DataFrame, notes: list[str], named: Named = None, split: bool = False
) -> pd.DataFrame:
    """Give each question the kind that the user named, its `kind` column says, or its labels show.

    `split` says that the labels come from cells, where text such as `a|b` may be a set.
    """
    labels, listed = answers["label"], _listed(answers["label"])
    groups = list(_groups(answers))
    chosen = _chosen(named, [question for question, _, _ in groups])
    kinds = np.zeros(len(answers), np.int8)
    sets: list[tuple[Rows, np.ndarray]] = []
    for question, declared, rows in groups:
        cells, tasks = labels.iloc[rows], answers["task"].iloc[rows]
        kind = chosen.get(question) or declared or ("multi" if listed[rows].any() else "")
        if not kind:
            kind = _infer(question, cells, tasks, len(groups) == 1, split, notes)
        kinds[rows] = KINDS.index(kind)
        if kind == "multi" and not listed[rows].all():
            # A file that declares its kinds is ours, in which a comma is part of a label.
            commas = True if question in chosen else False if declared and split else None
            sets.append((rows, read_sets(cells, commas)))
        elif kind not in ("multi", "text") and listed[rows].any():
            raise InputError(f"some labels are lists, but their kind is {kind!r}; make it 'multi'")
    answers = answers.assign(kind=pd.Index(KINDS).array.take(kinds))
    empty = _empty(labels, listed) & (kinds != KINDS.index("multi"))
    if sets:
        lists = labels.to_numpy(object, copy=True)
        for rows, found in sets:
            lists[rows] = found
        answers["label"] = lists
    if empty.any():
        notes.append(f"Skipped {count(empty.sum(), 'empty cell')}: no answer was given there.")
        answers = answers[~empty].reset_index(drop=True)
    return _singles_as_sets(answers, notes) if len(groups) > 1 else answers


def _infer(
    question: str, cells: pd.Series, tasks: pd.Series, alone: bool, split: bool, notes: list[str]
) -> str:
    if not pd.api.types.is_string_dtype(cells.dtype):
        return "single"
    text = cells.fillna("").astype(STR)
    kind = infer_kind(question, text, tasks, alone)
    if kind != "multi" or split:
        return kind
    distinct = text[:SAMPLE].unique()
    if separator := find_separator(distinct):
        joined = next((cell for cell in distinct if len(read_set(cell, separator)) > 1), None)
        if joined:
            notes.append(
                f"Took {quote(joined)} as one label. If it joins several, pass read_answers(table)."
            )
    return "single"


def _listed(labels: pd.Series) -> np.ndarray:
    if labels.dtype != object:
        return np.zeros(len(labels), bool)
    return np.fromiter((isinstance(label, SETS) for label in labels.to_numpy()), bool)


def _empty(labels: pd.Series, listed: np.ndarray) -> np.ndarray:
    empty = labels.isna().to_numpy(copy=True)
    if pd.api.types.is_string_dtype(labels.dtype):
        plain = labels[~listed] if listed.any() else labels
        if blanks := [x for x in plain.unique() if isinstance(x, str) and not x.strip()]:
            empty[~listed] |= plain.isin(blanks).to_numpy()
    return empty


def _singles_as_sets(answers: pd.DataFrame, notes: list[str]) -> pd.DataFrame:
    """Tasks may ask the same question with radio buttons here and checkboxes there."""
    single, multi = ((answers["kind"] == kind).to_numpy() for kind in ("single", "multi"))
    if not (single.any() and multi.any()):
        return answers
    if "question" in answers:
        single = single & answers["question"].isin(answers["question"][multi].unique()).to_numpy()
    if not single.any():
        return answers
    notes.append(f"Took {count(single.sum(), 'single choice')} in a multi-select as sets of one.")
    pairs = zip(answers["label"], single, strict=True)
    labels = np.fromiter(([label] if alone else label for label, alone in pairs), object)
    return answers.assign(kind=answers["kind"].mask(single, "multi"), label=labels)


def _groups(answers: pd.DataFrame) -> Iterator[tuple[str, str, Rows]]:
    """Each question, the kind that its table declares, and its rows."""
    keys = answers[[name for name in ("question", "kind") if name in answers]]
    gaps = [name for name in keys.columns if keys[name].hasnans]
    keys = keys.assign(**{name: keys[name].astype(object).fillna("") for name in gaps})
    varied = [name for name in keys.columns if (keys[name] != keys[name].iloc[0]).any()]
    for rows in rows_by(keys, *varied).values() if varied else [slice(None)]:
        first = {name: cells.iloc[rows].iloc[0] for name, cells in keys.items()}
        declared = str(first.get("kind", ""))
        if declared and declared not in KINDS:
            raise InputError(f"the column 'kind' takes {KINDS_IN_WORDS}, not {quote(declared)}")
        yield str(first.get("question", "")), declared, rows


def _chosen(named: Named, questions: list[str]) -> Mapping[str, str]:
    chosen = dict.fromkeys(questions, named) if isinstance(named, str) else named or {}
    if wrong := set(chosen.values()) - set(KINDS):
        raise InputError(f"--kind takes {KINDS_IN_WORDS}, not {some(sorted(wrong))}")
    if unknown := set(chosen) - set(questions):
        raise InputError(
            f"--kind names {some(sorted(unknown))}; the questions are {some(questions)}"
        )
    return chosen
