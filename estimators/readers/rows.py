"""Whose each row of a file is, for what else the rows say of workers."""

import pandas as pd

from crowdtell.schema import COLUMNS, InputError

from ..groups.given import groups_by_worker
from ..phrases import quote
from .cells import is_bare, text, unguarded
from .source import Source


def row_workers(source: Source) -> pd.Series | None:
    """By row of the table, as text; None where a row is not one worker's."""
    workers = source.workers
    if workers is None and (names := source.keys.get("worker")):
        workers = source.table[source.joined(*names)]
    if workers is None:
        return None
    workers = text(workers)
    return workers if is_bare(workers) else unguarded(workers.str.strip())


def with_group(source: Source, answers: pd.DataFrame) -> pd.DataFrame:
    """With the column that the `group` option names, under that name."""
    name = source.options.group
    if not name or (name in COLUMNS and name in answers):
        return answers
    cells, workers = text(source.table[source.named(name)]).str.strip(), row_workers(source)
    if workers is None:
        raise InputError(f"{quote(name)} cannot give workers' groups, as a row is not one worker's")
    groups = groups_by_worker(cells.rename(name).set_axis(workers.reindex(cells.index).array))
    answers[name] = text(answers["worker"]).map(groups)
    return answers
