"""A row for each task and a column for each worker, or the other way round."""

import re
from collections import Counter

import pandas as pd

from crowdtell.schema import InputError

from ...phrases import count, quote, some
from ..names import USUAL, plain
from ..source import Source
from .fields import KNOWN, stack

NOT_WORKERS = {
    *(name for role in ("gold", "seconds", "submitted_at") for name in USUAL[role]),
    *("label", "answer", "majority", "majorityvote", "consensus", "final", "finallabel"),
    *("agreement", "mean", "confidence", "difficulty"),
    *("total", "count", "id", "index", "text", "notes", "comment", "comments", "age", "gender"),
}


def read_wide(source: Source, task: str | None, worker: str | None) -> pd.DataFrame | None:
    """The answers, or None where the table does not look wide."""
    table, insist = source.table, source.options.wide
    if worker and sum(_names_a_worker(name) for name in table.columns) > 2:
        task, worker = worker, None  # `subject, rater1, rater2`
    down, across = ("worker", "task") if worker else ("task", "worker")
    key = worker or task or str(table.columns[0])
    named = {"question": source.column("question", "question"), KNOWN: source.column("gold_column")}
    context = {role: name for role, name in named.items() if name and name != key}
    others = [name for name in table.columns if name != key and name not in context.values()]
    if any(table[name].dtype != "str" for name in table):
        return None
    names = source.chosen(others) or _answer_columns(table[others], insist)
    ids = table[[key, *([context["question"]] if "question" in context else [])]]
    headless = (
        not (task or worker)
        and key != "(column 1)"
        and table[names[:20]].isin(names).any(axis=None)
    )
    long = ids.duplicated().mean() > 0.3
    if not names or (not insist and (len(names) < 2 or long or headless)):
        return None
    unique = len(table) > 2 and table[key].is_unique
    if not (task or worker or unique) and key in _answer_columns(table, insist=False):
        if not insist:
            return None
        names, key = [key, *names], "row number"
        table = table.assign(**{key: (table.index + 1).astype("str")})
    rows = pd.DataFrame({role: table[name] for role, name in ({down: key} | context).items()})
    answers = stack(rows, _whole_numbers(table[names]), into=across, keep_empty=False)
    _question_na(source, answers["label"], cells=table[names].size)
    source.integers = frozenset([down] if key in source.integers else [])
    source.layout = (
        f"a wide table, {down} from {quote(key)}, "
        f"with {count(len(names), across)} in the columns {some(names, 3)}"
    )
    if unused := [name for name in others if name not in names]:
        source.notes.append(f"Columns not used: {some(unused, 8)}; --label chooses the columns.")
    return answers


def _names_a_worker(column: str) -> bool:
    return plain(column).rstrip("0123456789") in USUAL["worker"]


def _whole_numbers(fields: pd.DataFrame) -> pd.DataFrame:
    """pandas writes 1 as 1.0, but only in the columns that have gaps."""
    whole, pointed = (
        [name for name, cells in fields.items() if cells.str.fullmatch(pattern).all()]
        for pattern in (r"-?\d+", r"(-?\d+\.0)?")
    )
    mended = {str(name): fields[name].str.removesuffix(".0") for name in pointed if whole}
    return fields.assign(**mended)


def _question_na(source: Source, labels: pd.Series, cells: int) -> None:
    """R fills the gaps of a wide table with NA, which may also be someone's label."""
    share = (labels == "NA").mean()
    if source.options.missing is not None or not share > 0:
        return
    if share > 0.3 and len(labels) == cells >= 30:
        raise InputError(
            f"{share:.0%} of the cells are 'NA'; pass --missing NA if that means no answer, "
            "or --missing '' if it is a label"
        )
    source.notes.append("Took 'NA' as a label; pass --missing NA if it means no answer.")


def alike(table: pd.DataFrame) -> list[str]:
    """The columns that draw on the same labels as some other column."""
    labels = {name: _labels(table[name]) for name in table}
    columns_with = Counter(label for found in labels.values() for label in found)
    return [
        str(name)
        for name, found in labels.items()
        if 4 * sum(times for label, times in found.items() if columns_with[label] > 1)
        >= max(found.total(), 1)
    ]


def _labels(cells: pd.Series) -> Counter[str]:
    found: Counter[str] = Counter()
    for cell, times in cells.value_counts().items():
        for part in re.split(r"[|;,]", str(cell).casefold()):
            if label := part.strip(" []'\"").removesuffix(".0"):
                found[label] += times
    return found


def _answer_columns(table: pd.DataFrame, insist: bool) -> list[str]:
    names = [str(name) for name in table.columns if plain(str(name)) not in NOT_WORKERS]
    similar = alike(table[names])
    # A worker may use labels that no one else does; a task's text differs in every row.
    few = [name for name in names if table[name].nunique() <= max(2, len(table) / 2)]
    stem = {re.sub(r"\d+", "", name) for name in similar}
    kin = [name for name in names if re.sub(r"\d+", "", name) in stem or (insist and name in few)]
    return kin or (names if insist else [])
