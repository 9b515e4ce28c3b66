"""Label Studio's ids of tasks and workers, where they collide."""

import re

import pandas as pd

from ...phrases import quote
from ..cells import text_column
from ..columns import count_distinct, key_codes, repeat_rate
from ..layouts.content import is_content
from ..options import FILE
from ..source import Source

UPLOAD = r"/data/upload/\d+/[0-9a-f]{8}-"  # each project puts its own before a file's name


def tell_tasks_apart(source: Source, table: pd.DataFrame) -> None:
    """A data field named `id` overwrites the task's, and may be the same for several tasks."""
    ids, workers = source.cells("id"), source.cells("annotator") + source.cells(FILE)
    if source.options.listed("task") or not repeat_rate(ids, workers):
        return
    ranks = {name: (not is_content(name), count_distinct(table[name])) for name in table.columns}
    for name in sorted(ranks, key=ranks.__getitem__):
        cells = table[name]
        finer = count_distinct(ids) < count_distinct(cells) == count_distinct(cells, ids)
        if (
            finer
            and not repeat_rate(cells, workers)
            and (is_content(name) or repeat_rate(cells) > 0.3)
        ):
            source.table[source.named("id")] = _numbered(ids, cells)
            source.notes.append(f"Told tasks with the same id apart by {quote(name)}.")
            return


def match_tasks(source: Source, data: pd.Series) -> None:
    """Each project numbers its tasks anew, so in several files a task is known by its data."""
    if len(source.files) < 2 or source.options.listed("task"):
        return
    ids, files = source.cells("id"), source.cells(FILE)
    data = data.map(lambda cell: re.sub(UPLOAD, "", cell))
    # One project may hold the same data twice.
    again = pd.Series(key_codes(ids), ids.index).groupby([files, data]).rank("dense")
    task = pd.Series(key_codes(data, again), ids.index)
    if not count_distinct(task) == count_distinct(ids) == count_distinct(task, ids):
        source.table[source.named("id")] = _numbered(ids.groupby(task).transform("first"), task)
        source.notes.append("Matched the files' tasks by their data, as their ids differ.")


def _numbered(ids: pd.Series, tasks: pd.Series) -> pd.Series:
    """The ids, with a number after those that an earlier task has too."""
    turn = pd.Series(key_codes(tasks), ids.index).groupby(ids).rank("dense").astype(int)
    return ids.where(turn == 1, ids + " (" + text_column(turn, ids.index) + ")")


def tell_installations_apart(source: Source) -> None:
    """Every installation calls its first user 1. Exports of one project have the same times."""
    ids, workers, files = source.cells("id"), source.cells("annotator"), source.cells(FILE)
    person = source.cells(":machine") == ""
    if count_distinct(files) < 2 or count_distinct(files[person], workers[person]) > count_distinct(
        files
    ):
        return
    times = source.cells("created_at")
    when = times.where(times != "", files)
    collide = count_distinct(ids, workers, when) > 1.1 * count_distinct(ids, workers)
    if collide and not source.options.listed("worker"):
        source.table[source.named("annotator")] = files.where(person, workers)
        source.notes.append("Named workers after their files, which give them the same id.")
