"""Potato's annotations: a row for each user and item, with a value for each chosen option."""

import re
from collections import defaultdict

import numpy as np
import pandas as pd

from crowdtell.schema import InputError

from ..cells import text_table
from ..layouts.checkboxes import ticked_labels
from ..layouts.fields import asked, stack, submissions
from ..nested import expecting, parse_all
from ..options import FILE
from ..source import Source

READS_FILES_TOGETHER = True
PAGES = r"(?i)\.html?$|consent|instruction"
UNTICKED = ("", "false", "False")
LIKERT = re.compile(r"scale_(\d+)")


def recognizes(source: Source) -> bool:
    columns = source.table.columns
    if source.has("label_annotations", "displayed_text"):
        return True
    if not (source.has("instance_id") and source.find("user_id", "user")):
        return False
    if source.has("labels"):
        return bool(source.cells("labels").str.startswith("{").all())
    return any(":::" in name for name in columns) or any("." in name for name in columns[2:3])


def read(source: Source) -> pd.DataFrame:
    task = source.find("instance_id", "id") or "instance_id"
    source.skip(source.cells(task).str.contains(PAGES), "of consent and instruction pages")
    rows = submissions(source, task, source.find("user_id", "user") or source.named(FILE))
    schemas: dict[str, dict[str, pd.Series]] = defaultdict(dict)
    for name, cells in _options(source).items():
        schema, joined, option = str(name).partition(":::" if ":::" in str(name) else ".")
        if joined and not option.startswith("_") and not cells.isin(UNTICKED).all():
            schemas[schema][option] = cells
    if not schemas:
        raise InputError("this Potato export has no chosen labels")
    fields, scales = {}, []
    for schema, options in schemas.items():
        # A button has one value. A slider, a text box or a row of a matrix has the worker's own.
        buttons = [x for x, cells in options.items() if cells[~cells.isin(UNTICKED)].nunique() == 1]
        if buttons:
            ticks = np.column_stack([~options[option].isin(UNTICKED) for option in buttons])
            answered = np.flatnonzero(ticks.any(axis=1))
            labels = ticked_labels(ticks[answered], [LIKERT.sub(r"\1", x) for x in buttons])
            chosen = pd.Series(labels, rows.index[answered])
            fields[schema] = chosen.reindex(rows.index, fill_value="")
            if all(map(LIKERT.fullmatch, buttons)):
                scales.append(schema)
        for option in (option for option in options if option not in buttons):
            fields[schema if len(options) == 1 else f"{schema}: {option}"] = options[option]
    answers = stack(rows, asked(source, pd.DataFrame(fields), rows), keep_empty=False)
    source.layout = "Potato annotations"
    return answers.assign(kind=np.where(answers["question"].isin(scales), "rating", ""))


def _options(source: Source) -> pd.DataFrame:
    """A column for each option of each schema."""
    if not source.find("labels", "label_annotations"):
        return source.table
    with expecting("'labels'"):
        forms = list(map(_flatten, parse_all(source.cells("labels", "label_annotations"), {})))
    return text_table(forms, source.table.index)


def _flatten(by_schema: dict) -> dict:
    form = {}
    for schema, values in by_schema.items():
        options = values if isinstance(values, dict) else {"": values}
        for option, value in options.items():
            form[f"{schema}:::{option}"] = value
    return form
