"""Toloka's assignments: a row for each task of a page, with INPUT, OUTPUT and GOLDEN columns."""

import pandas as pd

from ...preparation.values.moments import seconds_between
from ..layouts.compared_inputs import stack_with_comparisons
from ..layouts.fields import asked, submissions, with_prefix
from ..source import Source

UNFINISHED = ("SKIPPED", "EXPIRED", "ACTIVE")
WORKER = ("ASSIGNMENT:worker_id", "ASSIGNMENT:user_id")


def recognizes(source: Source) -> bool:
    return any(name.upper().startswith("OUTPUT:") for name in source.table.columns)


def read(source: Source) -> pd.DataFrame:
    worker = source.column("worker", *WORKER)
    if not worker:
        raise source.lacks(f"no {WORKER[0]}", "download Toloka's results with the Toloker's ID")
    status = source.cells("ASSIGNMENT:status").str.strip().str.upper()
    source.skip(status.isin(UNFINISHED), "of skipped, expired or unfinished work")
    source.layout = "Toloka results"
    inputs, outputs, gold = (with_prefix(source.table, x) for x in ("INPUT:", "OUTPUT:", "GOLDEN:"))
    if not (task := source.column("task", "ASSIGNMENT:task_id")):
        if inputs.columns.empty:
            raise source.lacks("no ASSIGNMENT:task_id or INPUT column", "name one with --task")
        task = "INPUT"
        source.table[task] = [" / ".join(row) for row in inputs.to_numpy()]
        source.layout += ", with each task named by its input"
    submitted = source.cells("ASSIGNMENT:submitted")
    rows = submissions(source, task, worker, seconds=_seconds(source), submitted_at=submitted)
    fields = asked(source, outputs, rows, "OUTPUT:", inputs)
    return stack_with_comparisons(source, rows, fields, inputs, gold)


def _seconds(source: Source) -> pd.Series:
    started = source.cells("ASSIGNMENT:started")
    seconds = seconds_between(started, source.cells("ASSIGNMENT:submitted"))
    page = source.cells("ASSIGNMENT:assignment_id") + source.cells(*WORKER) + started
    tasks = page.groupby(page).transform("size")
    if ((tasks > 1) & seconds.notna()).any():
        source.notes.append(
            "Toloka times whole pages, so each task has an equal share of its page."
        )
    return seconds / tasks
