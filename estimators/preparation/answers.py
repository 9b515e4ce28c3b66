"""Which answers count."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from crowdtell.schema import REQUIRED, InputError
from crowdtell.schema.columns import KNOWN, require_columns
from crowdtell.schema.strings import STR

from ..kinds import KINDS
from ..kinds.base import SHOWING
from ..phrases import count, some
from .frames import as_frame
from .gold import Gold, match_gold
from .kinds import Named, find_comments, settle_kinds
from .narrowing import NARROWED
from .repeats import first_answers
from .spelling import CASE_SENSITIVE, fold, merge_spellings
from .values.numbers import settle_behaviors


@dataclass(frozen=True)
class Prepared:
    """The answers that count, and the gold that fits them.

    answers: one row for each worker, task and question, with a fresh index. `kind` is always
        there, and `question` only where there are several. Multi-select labels are lists, and
        ratings stay as given. Behaviors are floats, NaN where missing. After `narrow_types`
        they may be small integers, and ids categorical.
    gold: true labels spelled as in `answers`, by task or by task and question. May be empty.
    notes: what was merged, skipped or left out, one sentence each.
    alternatives: by the same index, gold that gives several right answers.
    comments: the rows of free text that is not merged, which are not among `answers`.
    """

    answers: pd.DataFrame
    gold: pd.Series
    notes: list[str]
    alternatives: dict[Any, list]
    comments: pd.DataFrame


def as_answers(table: Any) -> pd.DataFrame:
    """`table` is a data frame of pandas or another library, or a list of records."""
    if (answers := as_frame(table)) is None:
        raise InputError("the answers must be a data frame; read_answers makes one from a file")
    return answers


def prepare(table: Any, gold: Gold | None = None, kinds: Named = None) -> Prepared:
    answers = as_answers(table)
    if not answers.columns.is_unique:
        twice = answers.columns[answers.columns.duplicated()]
        raise InputError(f"the answers have more than one column named {some(twice)}")
    notes = list(answers.attrs.get("notes", ()))
    keep_case, narrowed = (answers.attrs.get(key, False) for key in (CASE_SENSITIVE, NARROWED))
    answers = _renumbered(answers)
    answers.attrs = {}
    for kind in KINDS.values():
        answers = kind.arrange(answers, notes)
    require_columns(answers.columns)
    _uncategorize(answers, ["label", "question"] if narrowed else [*REQUIRED, "question"])
    answers = _some(_with_ids(answers, notes), notes)
    answers = _plain_classes(_some(settle_kinds(answers, notes, kinds), notes))
    commenting = find_comments(answers, notes)
    comments = answers[commenting]
    answers = _renumbered(answers[~commenting]) if len(comments) else answers
    answers = _merge_spellings(_renumbered(first_answers(answers, notes)), notes, keep_case)
    if not narrowed:
        notes += settle_behaviors(answers)
    matched, alternatives = match_gold(answers, gold, notes)
    if "question" in answers and (answers["question"] == answers["question"].iloc[0]).all():
        del answers["question"]
        matched = matched.droplevel("question")
        alternatives = {task: labels for (task, _), labels in alternatives.items()}
    for name in answers.columns.intersection([KNOWN, SHOWING]):
        del answers[name]
    return Prepared(answers, matched, list(dict.fromkeys(notes)), alternatives, comments)


def _renumbered(answers: pd.DataFrame) -> pd.DataFrame:
    """Shares the columns, where `reset_index` would copy them before pandas 3."""
    answers = answers.copy(deep=False)
    answers.index = pd.RangeIndex(len(answers))
    return answers


def _some(answers: pd.DataFrame, notes: list[str]) -> pd.DataFrame:
    if answers.empty:
        raise InputError(" ".join(["there are no answers.", *notes]).removesuffix("."))
    return _renumbered(answers)


def _uncategorize(answers: pd.DataFrame, names: list[str]) -> None:
    for name in answers.columns.intersection(names):
        dtype = answers[name].dtype
        if isinstance(dtype, pd.CategoricalDtype) and not (name == "label" and dtype.ordered):
            answers[name] = np.asarray(answers[name])


def _with_ids(answers: pd.DataFrame, notes: list[str]) -> pd.DataFrame:
    if "question" in answers and answers["question"].hasnans:
        answers["question"] = answers["question"].astype(STR).fillna("")
    ids = pd.Series(answers["worker"].unique().tolist(), dtype=object).dropna()
    alike = ids.map(lambda worker: str(worker).strip().casefold()).duplicated(keep=False)
    if alike.any():
        notes.append(
            f"Kept apart worker ids that differ only in case: {some(sorted(ids[alike], key=fold))}."
        )
    nameless = answers["task"].isna() | answers["worker"].isna()
    if nameless.any():
        notes.append(f"Skipped {count(nameless.sum(), 'row')} with no task or no worker.")
        return answers[~nameless]
    return answers


def _plain_classes(answers: pd.DataFrame) -> pd.DataFrame:
    """Only ratings have a use for the order of a Categorical."""
    categorical = isinstance(answers["label"].dtype, pd.CategoricalDtype)
    ordered_kinds = [name for name in KINDS if KINDS[name].ordered]
    if categorical and not answers["kind"].isin(ordered_kinds).any():
        return answers.assign(label=np.asarray(answers["label"]))
    return answers


def _merge_spellings(answers: pd.DataFrame, notes: list[str], keep_case: bool) -> pd.DataFrame:
    verbatim = answers["kind"].isin([name for name in KINDS if KINDS[name].verbatim])
    if not verbatim.any():
        return merge_spellings(answers, notes, keep_case)
    if verbatim.all():
        return answers
    merged = merge_spellings(answers[~verbatim], notes, keep_case)["label"]
    return answers.assign(label=pd.concat([answers["label"][verbatim], merged]))
