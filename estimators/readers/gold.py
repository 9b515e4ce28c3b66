"""A file of known labels."""

import re
from pathlib import Path

import pandas as pd

from crowdtell.schema import InputError
from crowdtell.schema.cells import read_cell

from ..phrases import count
from .cells import all_text
from .formats import load
from .layouts.checkboxes import gather_checkboxes
from .layouts.fields import stack
from .layouts.keys import find_task
from .names import USUAL, is_bookkeeping
from .options import Options
from .reading import naming
from .source import Source

AUDIT_COLUMN = "your_label"  # of a sheet to fill in, where an empty cell is yet to be done


def read_gold(*paths: str | Path, encoding: str | None = None) -> pd.Series:
    """Read known labels, for `analyze` to match to the answers.

    paths: files with a task column, and either a label column or a column for each question.
    encoding: of text files that are not UTF-8.

    Returns the labels as text, by task or by task and question.

    >>> import pandas as pd
    >>> from crowdtell.estimators import read_gold
    >>> pd.DataFrame({"task": ["t1", "t2"], "label": ["cat", "dog"]}).to_csv("g.csv", index=False)
    >>> read_gold("g.csv").to_dict()
    {'t1': 'cat', 't2': 'dog'}
    """
    notes: list[str] = []
    gold = pd.concat(_read(Path(path), encoding, notes) for path in paths).fillna("").map(read_cell)
    labels = gold.set_index([name for name in ("task", "question") if name in gold])["label"]
    labels.attrs["notes"] = notes
    return labels


def _read(path: Path, encoding: str | None, notes: list[str]) -> pd.DataFrame:
    with naming(path):
        [source] = load(path, Options(encoding=encoding))
        notes += source.notes
        source.table = _as_meant(all_text(source.table))
        if source.has("needs_review", "gold") and not source.has(AUDIT_COLUMN):
            _keep_marked(source, notes)
        table = source.table
        if table.empty:
            raise InputError("the gold file has a header but no rows")
        task = find_task(source, None) or str(table.columns[0])
        question = source.find(*USUAL["question"])
        keys = {"task": task} | ({"question": question} if question and question != task else {})
        rows = pd.DataFrame({role: table[name].str.strip() for role, name in keys.items()})
        label = _label_column(source)
        if label:
            fields = table[[label]]
        else:
            fields = gather_checkboxes(table.drop(columns=keys.values()), notes)
        if fields.empty:
            raise source.lacks("no label column", "gold needs a task and a label in each row")
    if len(fields.columns) > 1:
        gold = stack(rows, fields, keep_empty=False)
    else:
        gold = rows.assign(label=fields.iloc[:, 0])
    if label and label == source.find(AUDIT_COLUMN):
        done = gold["label"].str.strip(" ?") != ""
        if not done.all():
            notes.append(
                f"{path.name} has your label in {done.sum():,} of {count(len(done), 'row')}; "
                "an empty cell or a ? is skipped."
            )
        return gold[done]
    return gold


def _keep_marked(source: Source, notes: list[str]) -> None:
    """The rest of our own labels.csv is the crowd's, and would vouch for the crowd."""
    marked = source.cells("gold").str.strip().str.lower().isin(["true", "1", "yes", "x"])
    how = "set `gold` to True in each row that you have checked or corrected"
    if not marked.any():
        raise InputError(f"these are the crowd's own labels; {how}")
    notes.append(f"Took only the {count(marked.sum(), 'row')} marked in {source.path.name}: {how}.")
    source.table = source.table[marked].drop(columns=[source.find("gold")])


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
    # `gold` may only say whether a row is gold.
    marks, labels = (
        source.table[name].str.lower().isin(["true", "false"]) for name in (known, given)
    )
    return given if marks.all() and not labels.any() else known
