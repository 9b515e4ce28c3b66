"""Mechanical Turk's batch results: a row for each assignment, a column for each form field."""

from typing import Any

import pandas as pd

from crowdtell.schema import InputError

from ...phrases import count, quote
from ..cells import text_table
from ..layouts.checkboxes import gather_checkboxes
from ..layouts.compared_inputs import stack_with_comparisons
from ..layouts.fields import asked, submissions, with_prefix
from ..names import plain
from ..nested import expecting, parse_all
from ..source import Source

PREFIX = "Answer."


def recognizes(source: Source) -> bool:
    fields = any(name.lower().startswith(PREFIX.lower()) for name in source.table.columns)
    return source.has("HITId", "WorkerId") and (fields or source.has("HITTypeId"))


def read(source: Source) -> pd.DataFrame:
    seconds, submitted = source.cells("WorkTimeInSeconds"), source.cells("SubmitTime")
    rows = submissions(source, "HITId", "WorkerId", seconds=seconds, submitted_at=submitted)
    inputs = with_prefix(source.table, "Input.")
    fields = gather_checkboxes(_fields(source), source.notes, words=False)
    fields = asked(source, fields, rows, PREFIX, inputs)
    if list(map(plain, fields.columns)) == ["surveycode"] and not source.options.listed("label"):
        raise InputError(
            "these Mechanical Turk results hold only survey codes; "
            "pass the export of the tool that ran the survey"
        )
    source.layout = f"Mechanical Turk results, task from {quote(source.column('task', 'HITId'))}"
    if rejected := int((source.cells("AssignmentStatus").str.lower() == "rejected").sum()):
        source.notes.append(f"Kept {count(rejected, 'rejected assignment')}.")
    return stack_with_comparisons(source, rows, fields, inputs)


def _fields(source: Source) -> pd.DataFrame:
    table = source.table
    fields = with_prefix(table, PREFIX).replace("{}", "")  # a text box that was left empty
    if packed := source.find(f"{PREFIX}taskAnswers"):  # a crowd-form, as one JSON value
        with expecting(quote(packed)):
            forms = [_flatten(form[0]) for form in parse_all(table[packed], [{}])]
        others = fields.drop(columns=packed[len(PREFIX) :])
        fields = others.assign(**text_table(forms, table.index))
    return fields


def _flatten(form: dict[str, Any], prefix: str = "") -> dict[str, Any]:
    flat: dict[str, Any] = {}
    for key, value in form.items():
        nested = isinstance(value, dict)
        flat |= _flatten(value, f"{prefix}{key}.") if nested else {prefix + key: value}
    return flat
