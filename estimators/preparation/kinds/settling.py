"""Each answer's kind, with multi-select labels as lists and empty answers gone."""

from collections import Counter
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from crowdtell.schema import InputError
from crowdtell.schema.cells import join_labels

from ...phrases import count, quote, some
from .groups import DECLARED, NAMES, ONE_CHOICE, Group, Named, find_groups, named_kinds
from .inference import infer_kind
from .multi import as_lists, separator_of, singles_as_sets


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
    chosen, alone = named_kinds(named, [group.question for group in groups]), len(groups) == 1
    kinds, unused = np.zeros(len(answers), np.int8), np.zeros(len(answers), bool)
    sets, all_undecided, skipped, as_declared = None, [], 0, True
    undeclared = _radio_buttons(answers, groups)
    for group in groups:
        kind = ONE_CHOICE if group.question in undeclared else group.declared
        kind = chosen.get(group.question) or kind
        undecided: list[Any] = []  # cells with several labels, in a single choice
        if not kind and separator and any(separator in str(cell) for cell in group.labels):
            kind = "multi"
        elif kind in ("", ONE_CHOICE):
            inferred = infer_kind(answers, group, alone, split)
            kind, undecided = inferred.kind, inferred.joined
            if inferred.note:
                subject = "the answers" if alone else quote(group.question)
                notes.append(inferred.note.replace("Read {}", f"Read {subject}", 1))
        elif kind not in ("multi", "text") and group.has_lists:
            raise InputError(f"some labels are lists, but their kind is {kind!r}; make it 'multi'")
        kinds[group.rows] = NAMES.index(kind)
        as_declared &= kind == group.declared
        if kind == "multi":
            sets = answers["label"].to_numpy(object, copy=True) if sets is None else sets
            joiner = separator or separator_of(group, group.question in chosen, split)
            sets[group.rows] = as_lists(group, joiner)
        else:
            unused[group.rows] = group.blank_or(undecided)
            all_undecided += undecided
            skipped += sum(group.counts[cell] for cell in undecided)
    answers = answers.copy(deep=False)
    if not as_declared:
        answers["kind"] = _kind_column(kinds)
    if named_single := [name for name in undeclared if chosen.get(name) == "single"]:
        # The table may be settled again, without `named`.
        answers[DECLARED] = alone or answers["question"].isin(named_single)
    if sets is not None:
        answers["label"] = sets
    if skipped:
        cells = (join_labels(cell) if isinstance(cell, tuple) else cell for cell in all_undecided)
        notes.append(
            f"Left out {count(skipped, 'answer')} with several labels, where nearly all give one: "
            f"{some(cells, 3)}. Pass --kind multi if several were allowed."
        )
    if empty := int(unused.sum()) - skipped:
        notes.append(f"Skipped {count(empty, 'empty cell')}: no answer was given there.")
    if unused.any():
        answers = answers[~unused].reset_index(drop=True)
    return answers if alone else singles_as_sets(answers, notes)


def _radio_buttons(answers: pd.DataFrame, groups: list[Group]) -> set[str]:
    """The questions that the snippet calls `single`, as it cannot tell a scale from classes."""
    if "lost_events" not in answers:
        return set()
    kinds = Counter(group.question for group in groups)
    return {
        group.question
        for group in groups
        if group.declared == "single"
        and kinds[group.question] == 1
        and not group.has_lists
        and not (DECLARED in answers and answers[DECLARED].iloc[group.rows].any())
    }


def _kind_column(kinds: np.ndarray) -> Any:
    names = pa.array(NAMES, pa.large_string())
    same = kinds.min() == kinds.max()
    return (pa.repeat(names[kinds[0]], len(kinds)) if same else names.take(kinds)).to_pandas().array
