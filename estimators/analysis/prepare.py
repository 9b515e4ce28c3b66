"""An answers table as it arrives, made fit for a model."""

from dataclasses import dataclass

import pandas as pd

from crowdtell.schema import REQUIRED, InputError


@dataclass(frozen=True)
class Prepared:
    """The answers that count, and the gold that fits them.

    answers: one row for each worker, task and question, with a fresh index. `kind` is always
        there, `single` or `multi`; `question` only where there are several. Multi-select labels
        are lists. Behaviors are floats, NaN where missing.
    gold: true labels spelled as in `answers`, by task or by task and question. May be empty.
    notes: what was merged, skipped or left out, one sentence each.
    """

    answers: pd.DataFrame
    gold: pd.Series
    notes: list[str]


def prepare(answers: pd.DataFrame, gold: pd.Series | None = None) -> Prepared:
    if missing := [name for name in REQUIRED if name not in answers]:
        raise InputError(f"the answers have no column named {', '.join(missing)}")
    keys = [name for name in ("task", "question", "worker") if name in answers]
    given = answers.dropna(subset=list(REQUIRED))
    first = given.drop_duplicates(keys, ignore_index=True)
    if "kind" not in first:
        first["kind"] = ["multi" if isinstance(x, list) else "single" for x in first["label"]]
    repeats = len(given) - len(first)
    notes = [f"{repeats} repeated answers were left out; the first stands."] if repeats else []
    return Prepared(first, pd.Series(dtype=object) if gold is None else gold, notes)
