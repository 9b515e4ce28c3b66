"""From the cells that a reader found to the values of the answers table."""

import numpy as np
import pandas as pd

from crowdtell.schema import COLUMNS, InputError
from crowdtell.schema.cells import read_cell
from crowdtell.schema.columns import KNOWN

from ..kinds.pair.table import KIND, find_pairs
from ..phrases import count, quote, some
from ..preparation.kinds import Group, find_groups, settle_kinds
from ..preparation.spelling import fold, merge_spellings
from ..preparation.values.moments import guessed_order, read_moments
from ..preparation.values.numbers import settle_behaviors
from .cells import as_text, filled, is_bare, is_text, text
from .checks import check_case
from .options import Options
from .source import Source

IDS = ("task", "worker")
WORDS = ("question", "kind", KNOWN, "variant", "input_mode", "batch")
ROUNDED_BY_EXCEL = r"\d[.,]\d+[eE]\+(1[1-9]|2\d)"


def clean(source: Source, answers: pd.DataFrame) -> pd.DataFrame:
    """One source's answers, with ids, times and dates settled."""
    for name in [name for name in (*IDS, "label", *WORDS) if name in answers]:
        cells = answers[name]
        if name in WORDS or cells.dtype.kind in "bmM":
            cells = text(cells)
        answers[name] = _unguarded(cells, name) if is_text(cells) else cells
    named = filled(answers["task"]) & filled(answers["worker"])
    answers = _without(source, answers, ~named, "with no task or no worker")
    for missing in filter(None, source.options.listed("missing")):
        labels = answers["label"].dropna().unique().tolist()
        marks = [x for x in labels if fold(as_text(x), True) == fold(missing, True)]
        answers = _without(source, answers, answers["label"].isin(marks), f"with {quote(missing)}")
    check_case(source, answers)
    for name in IDS:
        answers[name] = _whole(answers[name])
    source.notes += settle_behaviors(answers)
    if "submitted_at" in answers:
        answers["submitted_at"] = _dates(source, answers)
    return answers


def finish(answers: pd.DataFrame, options: Options, notes: list[str]) -> pd.DataFrame:
    """All sources' answers, with kinds and labels settled and the columns in their usual order."""
    if not answers.index.equals(pd.RangeIndex(len(answers))):
        answers = answers.reset_index(drop=True)
    if "left" in answers and (pairs := find_pairs(answers)).any():
        if pairs.all() and not options.kind:  # a comparison's labels are its items' names
            return _in_order(answers)
        answers["kind"] = np.where(pairs, KIND, answers.get("kind", ""))
    skipped: list[str] = []
    groups = list(find_groups(answers))
    answers = settle_kinds(answers, skipped, options.kind, True, options.separator, groups)
    if answers.empty:
        raise InputError("every label cell is empty; name the column of answers with --label")
    answers["label"] = _whole(answers["label"])
    kinds = set(answers["kind"].unique() if len(groups) > 1 else answers["kind"][:1])
    if "multi" in kinds:
        apart = "question" in answers and len(kinds) > 1
        own = answers["question"][answers["kind"] == "multi"].unique() if apart else ()
        notes.append(f"Read {some(own) if apart else 'the answers'} as multi-select.")
    notes += skipped
    if options.listed("kind") == ["multi"]:
        answers = _join_ticks(answers)
    elif not kinds & {"multi", "pair", "text"} and any(map(_is_spelled_twice, groups)):
        answers = merge_spellings(answers, notes, bool(options.case_sensitive))
    return _in_order(answers)


def _is_spelled_twice(group: Group) -> bool:
    texts = [label for label in group.labels if isinstance(label, str)]
    return len(set(map(fold, texts))) < len(texts)


def _unguarded(cells: pd.Series, role: str) -> pd.Series:
    """Without outer spaces, or the quote that keeps a spreadsheet from running a cell."""
    cells = cells.fillna("") if cells.hasnans else cells
    if is_bare(cells):
        return cells
    cells = cells if role in ("label", KNOWN) else cells.str.strip()
    if role in IDS:
        _refuse_rounded(cells, role)
    guarded = cells.str.startswith("'")
    return cells.mask(guarded, cells[guarded].map(read_cell)) if guarded.any() else cells


def _without(source: Source, answers: pd.DataFrame, rows: pd.Series, reason: str) -> pd.DataFrame:
    if not rows.any():
        return answers
    source.skipped[reason] += int(rows.sum())
    return answers[~rows].reset_index(drop=True)


def _whole(cells: pd.Series) -> pd.Series:
    """Integers again, where gaps had made them floats."""
    if cells.dtype.kind not in "if" or cells.dtype == np.int64 or cells.hasnans:
        return cells
    whole = cells.dtype.kind == "i" or ((cells % 1 == 0) & (cells.abs() < 2**53)).all()
    return cells.astype(np.int64) if whole else cells.astype(float)


def _dates(source: Source, answers: pd.DataFrame) -> pd.Series:
    cells = answers["submitted_at"]
    moments = read_moments(cells)
    if moments.hasnans and len(unread := cells[moments.isna() & filled(cells)].dropna()):
        source.notes.append(
            f"Could not read {count(len(unread), 'date')}: {some(unread.unique(), 3)}."
        )
    keys = [name for name in ("task", "question", "worker") if name in answers]
    order = guessed_order(cells, moments)
    if order and (source.own_name or answers.duplicated(keys).any()):
        source.notes.append(
            f"Read dates with the {order} first, though both orders fit. That decides which of a "
            "worker's repeated answers stands; write dates as 2024-03-01 to be sure."
        )
    return moments


def _refuse_rounded(ids: pd.Series, role: str) -> None:
    suspects = ids[ids.str.contains("+", regex=False)]
    if len(rounded := suspects[suspects.str.fullmatch(ROUNDED_BY_EXCEL)]):
        raise InputError(
            f"a spreadsheet has rounded long {role} ids, as in {quote(rounded.iloc[0])}, so they "
            f"cannot be told apart; use the original export, or name another column with --{role}"
        )


def _join_ticks(answers: pd.DataFrame) -> pd.DataFrame:
    """Where a multi-select has a row for each ticked option, make those rows one answer."""
    if answers["label"].map(len).max() > 1:
        return answers
    keys = [name for name in ("task", "question", "worker") if name in answers]
    groups = answers.groupby(keys, sort=False)["label"]
    sets = groups.agg(lambda ticks: sorted({label for tick in ticks for label in tick}))
    return answers.drop_duplicates(keys, ignore_index=True).assign(label=sets.to_numpy())


def _in_order(answers: pd.DataFrame) -> pd.DataFrame:
    """Without the columns that say nothing."""
    columns = {}
    for name in dict.fromkeys([*COLUMNS, *answers.columns]):
        if name not in answers:
            continue
        cells = answers[name]
        if name == "question" and (cells == cells.iloc[0]).all():
            continue
        if name in WORDS[2:] and (empty := cells == "").any():
            if empty.all():
                continue
            cells = cells.mask(empty)
        if cells[:1].notna().any() or cells.notna().any():
            columns[name] = cells
    return pd.DataFrame(columns, copy=False)
