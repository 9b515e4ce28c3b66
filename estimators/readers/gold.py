"""A file of known labels."""

from pathlib import Path

import pandas as pd

from crowdtell.schema import InputError
from crowdtell.schema.cells import read_cell

from .formats import load
from .job import naming
from .layouts.checkboxes import gather_checkboxes
from .layouts.fields import stack
from .layouts.long import find_task
from .names import USUAL
from .source import Options

AUDIT_COLUMN = "your_label"  # of a sheet to fill in, where an empty cell is yet to be done


def read_gold(path: str | Path, encoding: str | None = None) -> pd.Series:
    """Known labels as text, by task or by task and question, for `analyze` to match.

    The file has a task column, and either a label column or a column for each question.
    """
    with naming(path):
        source = load(Path(path), Options(encoding=encoding))
        table = source.table
        if table.empty:
            raise InputError("the gold file has a header but no rows")
        task = find_task(source, besides=None) or str(table.columns[0])
        question = source.find(*USUAL["question"])
        keys = {"task": task} | ({"question": question} if question and question != task else {})
        rows = pd.DataFrame({role: table[name].str.strip() for role, name in keys.items()})
        label = source.find(AUDIT_COLUMN, *USUAL["gold"], *USUAL["label"])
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
