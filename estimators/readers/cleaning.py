"""From the cells that a reader found to the values of the answers table."""

import pandas as pd

from crowdtell.schema import COLUMNS, InputError
from crowdtell.schema.columns import KNOWN

from ..phrases import quote
from ..preparation.kinds import settle_file_kinds
from ..preparation.spelling import fold
from ..preparation.values.numbers import as_integers, settle_behaviors
from .cells import as_text, filled, is_bare, is_text, text, unguarded
from .checks import check_case
from .dates import read_dates, settle_date_order
from .options import Options
from .source import Source

IDS = ("task", "worker")
OPTIONAL_TEXT = (KNOWN, "variant", "input_mode", "batch")
ALWAYS_TEXT = ("question", "kind", *OPTIONAL_TEXT)
ROUNDED_BY_EXCEL = r"\d[.,]\d+[eE]\+(1[1-9]|2\d)"


def clean(source: Source, answers: pd.DataFrame) -> pd.DataFrame:
    """One source's answers, with ids, times and dates settled."""
    for name in [name for name in (*IDS, "label", *ALWAYS_TEXT) if name in answers]:
        cells = answers[name]
        if name in ALWAYS_TEXT or cells.dtype.kind in "bmM":
            cells = text(cells)
        answers[name] = _as_written(cells, name) if is_text(cells) else cells
    named = filled(answers["task"]) & filled(answers["worker"])
    answers = _without(source, answers, ~named, "with no task or no worker")
    for missing in filter(None, source.options.listed("missing")):
        labels = answers["label"].dropna().unique().tolist()
        marks = [x for x in labels if fold(as_text(x), True) == fold(missing, True)]
        answers = _without(source, answers, answers["label"].isin(marks), f"with {quote(missing)}")
    check_case(source, answers)
    for name in IDS:
        answers[name] = as_integers(answers[name])
    source.notes += settle_behaviors(answers)
    if "submitted_at" in answers:
        read_dates(source, answers)
    return answers


def finish(answers: pd.DataFrame, options: Options, notes: list[str]) -> pd.DataFrame:
    """All sources' answers, with kinds and labels settled and the columns in their usual order."""
    if not answers.index.equals(pd.RangeIndex(len(answers))):
        answers = answers.reset_index(drop=True)
    settle_date_order(answers, notes)
    keep_case = bool(options.case_sensitive)
    return _in_order(settle_file_kinds(answers, notes, options.kind, options.separator, keep_case))


def _as_written(cells: pd.Series, role: str) -> pd.Series:
    """Without outer spaces, or the quote that keeps a spreadsheet from running a cell."""
    cells = cells.fillna("") if cells.hasnans else cells
    if is_bare(cells):
        return cells
    if role in IDS:
        _refuse_rounded(cells, role)
    return unguarded(cells if role in ("label", KNOWN) else cells.str.strip())


def _without(source: Source, answers: pd.DataFrame, rows: pd.Series, reason: str) -> pd.DataFrame:
    if not rows.any():
        return answers
    source.skipped[reason] += int(rows.sum())
    return answers[~rows].reset_index(drop=True)


def _refuse_rounded(ids: pd.Series, role: str) -> None:
    suspects = ids[ids.str.contains("+", regex=False)].str.strip()
    if len(rounded := suspects[suspects.str.fullmatch(ROUNDED_BY_EXCEL)]):
        raise InputError(
            f"a spreadsheet has rounded long {role} ids, as in {quote(rounded.iloc[0])}, so they "
            f"cannot be told apart; use the original export, or name another column with --{role}"
        )


def _in_order(answers: pd.DataFrame) -> pd.DataFrame:
    """Without the columns that say nothing."""
    columns = dict(answers.items())
    if "question" in columns and (columns["question"] == columns["question"].iloc[0]).all():
        del columns["question"]
    for name in columns.keys() & OPTIONAL_TEXT:
        if (empty := columns[name] == "").any():
            columns[name] = columns[name].mask(empty)
    order = [name for name in dict.fromkeys([*COLUMNS, *columns]) if name in columns]
    return pd.DataFrame({x: columns[x] for x in order if _has_values(columns[x])}, copy=False)


def _has_values(cells: pd.Series) -> bool:
    return bool(cells.array[:1].isna().sum() == 0 or cells.notna().any())
