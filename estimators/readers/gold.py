"""A file of known labels."""

import re
from pathlib import Path

import pandas as pd

from crowdtell.schema import InputError
from crowdtell.schema.cells import read_cell

from .dataset import naming
from .formats import load
from .layouts.checkboxes import gather_checkboxes
from .layouts.fields import stack
from .layouts.long import find_task
from .names import USUAL, is_bookkeeping
from .source import Options, Source

AUDIT_COLUMN = "your_label"  # of a sheet to fill in, where an empty cell is yet to be done


def read_gold(path: str | Path, encoding: str | None = None) -> pd.Series:
    """Known labels as text, by task or by task and question, for `analyze` to match.

    The file has a task column, and either a label column or a column for each question.
    """
    with naming(path):
        source = load(Path(path), Options(encoding=encoding))
        source.table = table = _as_meant(source.table)
        if table.empty:
            raise InputError("the gold file has a header but no rows")
        task = find_task(source, besides=None) or str(table.columns[0])
        question = source.find(*USUAL["question"])
        keys = {"task": task} | ({"question": question} if question and question != task else {})
        rows = pd.DataFrame({role: table[name].str.strip() for role, name in keys.items()})
        label = _label_column(source)
        fields = table[[label]] if label else gather_checkboxes(table.drop(columns=keys.values()))
        if fields.empty:
            raise source.lacks("no label column", "gold needs a task and a label in each row")
    if len(fields.columns) > 1:
        gold = stack(rows, fields, keep_empty=False)
    else:
        gold = rows.assign(label=fields.iloc[:, 0])
    if label and label == source.find(AUDIT_COLUMN):
        gold = gold[gold["label"].str.strip() != ""]
    gold = gold.map(read_cell)
    return gold.set_index([name for name in ("task", "question") if name in gold])["label"]


def _as_meant(table: pd.DataFrame) -> pd.DataFrame:
    """Without pandas' index, and with the first row where it was taken for a header."""
    first, *rest = table.columns
    if is_bookkeeping(first):
        counts = table[first].tolist() == [str(row) for row in range(len(table))]
        return table[rest] if counts and len(rest) > 1 and first.lower() != "id" else table
    if len(rest) == 1 and (re.search(r"\d", first) or (table[rest[0]] == rest[0]).any()):
        return pd.DataFrame([[first, *rest], *table.to_numpy()], columns=["task", "label"])
    return table


def _label_column(source: Source) -> str | None:
    known, given = source.find(AUDIT_COLUMN, *USUAL["gold"]), source.find(*USUAL["label"])
    if not (known and given and known == source.find("gold")):
        return known or given
    # `gold` may only say whether a row is gold, as it does in labels.csv.
    marks, labels = (
        source.table[name].str.lower().isin(["true", "false"]) for name in (known, given)
    )
    return given if marks.all() and (source.has("needs_review") or not labels.any()) else known
