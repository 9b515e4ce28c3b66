"""The full report of CrowdFlower, Figure Eight or Appen: a row for each judgment."""

import json
import re
from dataclasses import replace

import pandas as pd

from crowdtell.schema import InputError

from ...phrases import count
from ...preparation.values.moments import MONTH_FIRST, seconds_between
from ..layouts.fields import asked, stack, submissions
from ..layouts.labels import disputed, sole_answer
from ..source import Source

METADATA = (
    *("_unit_id", "_worker_id", "_id", "_created_at", "_started_at", "_golden", "_missed"),
    *("_tainted", "_channel", "_trust", "_ip", "_country", "_region", "_city"),
)
NO_QUESTION = re.compile(r"^[_:]|^orig_|[_ ]gold([_ ]reason)?$", re.I)


def recognizes(source: Source) -> bool:
    ours = any(name.lower() == "_unit_id" for name in source.table.columns)
    as_json = source.has("job_id", "judgments_count", "results")
    return ours or as_json or source.has("_unit_id", "_worker_id", "_tainted")


def read(source: Source) -> pd.DataFrame:
    if not source.column("worker", "_worker_id"):
        raise InputError(
            "this CrowdFlower/Appen report has no row for each worker's judgment; "
            "download the Full report instead"
        )
    source.options = replace(source.options, date_order=source.options.date_order or MONTH_FIRST)
    submitted = source.cells("_created_at")
    seconds = seconds_between(source.cells("_started_at"), submitted)
    rows = submissions(source, "_unit_id", "_worker_id", seconds=seconds, submitted_at=submitted)
    fields = asked(source, source.table[_questions(source, rows)], rows)
    gold = pd.DataFrame({name: _gold(source, str(name)) for name in fields})
    for name in fields:
        if _several(fields[name]).any() and source.has(f"{name}_gold"):
            fields[name], gold[name] = _as_lists(fields[name]), _as_lists(gold[name])
        elif (either := _several(gold[name])).any():
            gold[name] = gold[name].mask(either, "")
            tasks = count(rows.loc[either, "task"].nunique(), "task")
            source.notes.append(f"Did not use the gold of {tasks} that accept several answers.")
    source.layout = "a CrowdFlower/Appen full report"
    if tainted := int((source.cells("_tainted").str.lower() == "true").sum()):
        source.notes.append(f"Kept {count(tainted, 'judgment')} that the platform marked tainted.")
    return stack(rows, fields, gold)


def _questions(source: Source, rows: pd.DataFrame) -> list[str]:
    """Nothing marks a column as an answer, but answers differ within a unit or can have gold."""
    table = source.table
    own = set(map(source.find, METADATA))
    names = [name for name in table.columns if name not in own and not NO_QUESTION.search(name)]
    if source.options.listed("label"):
        return names
    units = rows["task"].nunique()
    testable = [name for name in names if source.has(f"{name}_gold")]
    testable = [name for name in testable if 0 < table[name][table[name] != ""].nunique() < units]
    found = {*testable, *disputed(table[names], rows["task"], rows["worker"])}
    return [name for name in names if name in found] or [sole_answer(source, table[names])]


def _gold(source: Source, name: str) -> pd.Series:
    retired = source.cells("_golden").str.strip().str.lower().isin(["false", "0"])
    return source.cells(f"{name}_gold").mask(retired, "")


def _several(cells: pd.Series) -> pd.Series:
    return cells.str.strip().str.contains("\n")


def _as_lists(cells: pd.Series) -> pd.Series:
    return cells.map(lambda cell: json.dumps(cell.splitlines()) if cell else "")
