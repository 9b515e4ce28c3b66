"""Label cells as single labels, sets or free text."""

from collections.abc import Iterator, Mapping

import numpy as np
import pandas as pd

from crowdtell.schema import InputError

from ...encoding import rows_by
from ...phrases import some
from .kinds import BAR, COMMA, KINDS, find_separator, infer_kind, read_set


def settle_labels(answers: pd.DataFrame, kind: str | Mapping[str, str] | None) -> pd.DataFrame:
    """Give each answer its kind, make sets lists, and drop the empty cells that are no answer."""
    groups = list(_groups(answers))
    chosen = _chosen(kind, [question for question, _, _ in groups])
    kinds = np.zeros(len(answers), np.int8)
    sets: list[tuple[np.ndarray | slice, np.ndarray]] = []
    for question, declared, rows in groups:
        cells, tasks = answers["label"].iloc[rows], answers["task"].iloc[rows]
        name = chosen.get(question) or declared
        name = name or infer_kind(question, cells, tasks, alone=len(groups) == 1)
        kinds[rows] = KINDS.index(name)
        if name == "multi":
            # A file that declares its kinds is ours, in which a comma is part of a label.
            commas = True if question in chosen else False if declared else None
            sets.append((rows, read_sets(cells, commas)))
    answered = (answers["label"].str.strip() != "").to_numpy() | (kinds == KINDS.index("multi"))
    answers = answers.assign(kind=pd.array(KINDS, "str").take(kinds))
    if sets:
        labels = answers["label"].to_numpy(object, copy=True)
        for rows, lists in sets:
            labels[rows] = lists
        answers["label"] = labels
    return answers if answered.all() else answers[answered]


def read_sets(cells: pd.Series, commas: bool | None = None) -> np.ndarray:
    """Each cell of a multi-select as a list. `commas` says whether those may join labels."""
    codes, distinct = cells.factorize()
    separator = find_separator(distinct, declared=True) or BAR
    if separator.startswith(COMMA) and commas is False:
        separator = BAR
    elif commas and separator == BAR and not pd.Index(distinct).str.contains(r"[|;\n]|^\[").any():
        separator = COMMA
    return np.fromiter((read_set(cell, separator) for cell in distinct), object)[codes]


def join_ticks(answers: pd.DataFrame) -> pd.DataFrame:
    """Where a multi-select has a row for each ticked option, make those rows one answer."""
    if answers["label"].map(len).max() > 1:
        return answers
    keys = [name for name in ("task", "question", "worker") if name in answers]
    groups = answers.groupby(keys, sort=False)["label"]
    sets = groups.agg(lambda ticks: sorted({label for tick in ticks for label in tick}))
    return answers.drop_duplicates(keys, ignore_index=True).assign(label=sets.to_numpy())


def _groups(answers: pd.DataFrame) -> Iterator[tuple[str, str, np.ndarray | slice]]:
    """Each question, the kind that its file declares, and its rows."""
    keys = answers.reindex(columns=[name for name in ("question", "kind") if name in answers])
    varied = [name for name in keys.columns if (keys[name] != keys[name].iloc[0]).any()]
    groups = rows_by(keys, *varied).values() if varied else [slice(None)]
    for rows in groups:
        first = keys.iloc[0 if isinstance(rows, slice) else rows[0]]
        yield str(first.get("question", "")), str(first.get("kind", "")), rows


def _chosen(kind: str | Mapping[str, str] | None, questions: list[str]) -> Mapping[str, str]:
    chosen = dict.fromkeys(questions, kind) if isinstance(kind, str) else kind or {}
    if wrong := set(chosen.values()) - set(KINDS):
        raise InputError(f"--kind takes single, multi or text, not {some(sorted(wrong))}")
    if unknown := set(chosen) - set(questions):
        raise InputError(
            f"--kind names {some(sorted(unknown))}; the questions are {some(questions)}"
        )
    return chosen
