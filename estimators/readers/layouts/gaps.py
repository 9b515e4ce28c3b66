"""Cells of a wide table that may stand for no answer."""

import re

import pandas as pd

from ...preparation.rarity import is_rare
from ...preparation.spelling import fold
from ..cells import as_text
from ..source import Source, Unclear
from .families import NO_ANSWER


def check_gap_marks(source: Source, labels: pd.Series, gaps: bool) -> None:
    """R fills the gaps of a wide table with NA and others with `*`, but those may be labels."""
    if source.options.listed("missing"):
        return
    uses = {as_text(label): times for label, times in labels.value_counts().items()}
    negative = [label for label in uses if label.startswith("-")]
    for label, times in uses.items():
        # -1 marks a gap beside 0, 1 and 2, but is a point of the scale beside 0 and 1.
        codes = r"-9+|-1" if uses.keys() & {"2", "2.0"} else r"-9+"
        is_code = negative == [label] and re.fullmatch(codes, fold(label))
        if not (is_code or fold(label) in NO_ANSWER) or (label == "-" and "+" in uses):
            continue
        share = times / len(labels)
        if times > 2 and not is_rare(times, len(labels)) and share > (0.3 if gaps else 0.05):
            raise Unclear(
                f"{share:.0%} of the cells are {label!r}; pass --missing {_shell_word(label)} if "
                "that means no answer, or --missing '' if it is a label",
                changes=[{"missing": label}, {"missing": ""}],
            )
        source.notes.append(
            f"Took {label!r} as a label; pass --missing {_shell_word(label)} if it means no answer."
        )


def _shell_word(label: str) -> str:
    return label if label.isalnum() else repr(label)
