"""The kind of a question that no one has declared, from its answers."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from crowdtell.schema.cells import join_labels

from .values.prose import asks_for_text, often_agreed, reads_as_prose
from .values.sets import find_separator, inseparable, is_joined, read_set

SAMPLE = 5_000  # distinct cells
RARE = 0.005


@dataclass(frozen=True)
class Inferred:
    """`joined` are the cells with several labels: slips, unless the kind is `multi`."""

    kind: str
    joined: list[Any] = field(default_factory=list)


def infer_kind(
    question: str, cells: pd.Series, tasks: pd.Series, counts: Mapping[Any, int], alone: bool
) -> Inferred:
    """`counts` says how often each label in `cells` was given, with a list as a tuple."""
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
    if not separator:
        return Inferred("single")
    joined = [cell for cell in texts if is_joined(cell, separator)]
    if not is_rare(sum(counts[cell] for cell in joined), total):
        return Inferred("multi", joined)
    # `A|B testing` is a rare class, where `cat|dog` is someone who could not decide.
    known = {cell.strip().casefold() for cell in texts}
    slips = [cell for cell in joined if known.issuperset(read_set(cell.casefold(), separator))]
    return Inferred("single", slips)


def is_rare(cells: int, among: int) -> bool:
    """Whether so few cells are slips, which must not change how the others are read."""
    return cells <= max(1, RARE * among) and cells < 0.1 * among


def is_free_text(question: str, cells: pd.Series, tasks: pd.Series, alone: bool) -> bool:
    counts = cells[cells != ""].value_counts().to_dict()
    return infer_kind(question, cells, tasks, counts, alone).kind == "text"


def shown(cell: Any) -> str:
    return join_labels(cell) if isinstance(cell, tuple) else cell
