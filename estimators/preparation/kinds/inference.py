"""The kind of a question that no one has declared, from its answers."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from ...kinds.rating.recognize import could_be_a_scale, recognize
from ...phrases import quote
from ..rarity import is_rare
from ..values.prose import asks_for_text, often_agreed, reads_as_prose
from ..values.sets import find_separator, inseparable, is_joined, read_set
from .groups import SAMPLE, Group
from .text import are_sentences_by_task, are_typed


@dataclass(frozen=True)
class Inferred:
    """`joined` are the cells with several labels: errors, unless the kind is `multi`.

    `note` says what was assumed, with `{}` for the question.
    """

    kind: str
    joined: list[Any] = field(default_factory=list)
    note: str = ""


def infer_kind(answers: pd.DataFrame, group: Group, alone: bool, split: bool) -> Inferred:
    """`alone` says that the job asks nothing else, and `split` that `a|b` may be a set."""
    found = Inferred("single")
    if not group.declared:
        cells, tasks = (answers[name].iloc[group.rows] for name in ("label", "task"))
        found = _from_cells(group.question, cells, tasks, group.counts, alone)
    if found.kind == "multi" and not split and isinstance(found.joined[0], str):
        note = f"Took {quote(found.joined[0])} as one label. "
        found = Inferred("single", note=note + "If it joins several, pass read_answers(table).")
    if found.kind == "single" and (why := _why_ratings(answers, group)):
        note = f"Read {{}} as ratings, as {why}. Pass --kind single if they are unordered classes."
        return Inferred("rating", found.joined, note)
    if found.kind == "single" and not found.note and _could_be_a_scale(group):
        note = "Read {} as unordered classes. Pass --kind rating if the numbers are a scale."
        return Inferred("single", found.joined, note)
    return found


def is_free_text(question: str, cells: pd.Series, tasks: pd.Series, alone: bool) -> bool:
    counts = cells[cells != ""].value_counts().to_dict()
    return _from_cells(question, cells, tasks, counts, alone).kind == "text"


def _from_cells(
    question: str, cells: pd.Series, tasks: pd.Series, counts: Mapping[Any, int], alone: bool
) -> Inferred:
    total = sum(counts.values())
    if lists := [cell for cell in counts if isinstance(cell, tuple)]:
        rare = is_rare(sum(counts[cell] for cell in lists), total)
        return Inferred("single" if rare else "multi", lists)
    texts = sorted(cell for cell in counts if isinstance(cell, str))
    sample = {cell: counts[cell] for cell in texts[:: 1 + len(texts) // SAMPLE]}
    if not sample:
        return Inferred("single")
    if not alone and asks_for_text(question, {cell: counts[cell] for cell in texts}, len(cells)):
        return Inferred("text")
    separator = find_separator(sample)
    if separator and total == len(cells) and inseparable(sample, separator):
        separator = None
    if reads_as_prose(question, sample, separator, alone) and not often_agreed(cells, tasks):
        return Inferred("text")
    joined = [cell for cell in texts if is_joined(cell, separator)] if separator else []
    if joined and not is_rare(sum(counts[cell] for cell in joined), total):
        return Inferred("multi", joined)
    if are_sentences_by_task(sample, cells, tasks):
        return _typed_or_chosen(cells, tasks)
    if not separator:
        return Inferred("single")
    # `A|B testing` is a rare class, where `cat|dog` is someone who could not decide.
    known = {cell.strip().casefold() for cell in texts}
    undecided = [cell for cell in joined if known.issuperset(read_set(cell.casefold(), separator))]
    return Inferred("single", undecided)


def _typed_or_chosen(cells: pd.Series, tasks: pd.Series) -> Inferred:
    """Transcripts that often match exactly, or each task's own options."""
    if are_typed(cells, tasks):
        note = "Read {} as text, as workers who differ each write their own sentence. "
        return Inferred("text", note=note + "Pass --kind single if they chose among options.")
    note = "Read {} as choices among each task's own options. "
    return Inferred("single", note=note + "Pass --kind text if workers typed them.")


def _why_ratings(answers: pd.DataFrame, group: Group) -> str | None:
    if group.has_lists:
        return None
    labels, tasks, workers = (answers[n].iloc[group.rows] for n in ("label", "task", "worker"))
    if isinstance(labels.dtype, pd.StringDtype):  # as codes, the text is not hashed again
        labels = pd.Series(pd.Categorical.from_codes(group.codes, pd.Index(group.labels)))
    return recognize(labels, tasks.set_axis(labels.index), workers)


def _could_be_a_scale(group: Group) -> bool:
    if group.has_lists or not group.counts:
        return False
    return could_be_a_scale(pd.Index(list(group.counts)), np.array(list(group.counts.values())))
