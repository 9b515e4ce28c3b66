"""The seconds that each task took, from Qualtrics's timing questions."""

import re

import numpy as np
import pandas as pd

from ...preparation.values.numbers import read_numbers
from ..source import Source

TIMER = re.compile(r"page.?submit$", re.I)  # R writes it as Page.Submit


def task_seconds(source: Source, answers: pd.DataFrame, questions: list[str]) -> pd.Series:
    """From a task's own timing questions, or else a share of its page's time or of the whole."""
    timers = [name for name in source.table.columns if TIMER.search(name)]
    tasks = list(answers["task"].unique())
    own = {task: [name for name in timers if name.startswith(f"{task}_")] for task in tasks}
    if not all(own.values()) and len(timers) == len(tasks):
        own = {task: [name] for task, name in zip(tasks, timers, strict=True)}
    rows = answers["row"].to_numpy()
    if all(own.values()):
        times = [sum(read_numbers(source.table[name]) for name in own[task]) for task in tasks]
        return pd.Series(np.array(times)[pd.Index(tasks).get_indexer(answers["task"]), rows])
    if pages := _pages(list(source.table.columns), timers, tasks, questions):
        page = answers["task"].map(pages)
        timed = np.array([read_numbers(source.table[name]) for name in timers])[page, rows]
        return timed / answers.groupby(["row", page])["task"].transform("size")
    if timers:
        source.notes.append(
            "Did not use the timing questions, as the items' pages are not certain."
        )
    total = read_numbers(source.cells("Duration (in seconds)")).to_numpy()[rows]
    return total / answers.groupby("row")["task"].transform("nunique")


def _pages(columns: list[str], timers: list[str], tasks: list, questions: list[str]) -> dict:
    """By task, its page's timer. Columns keep the survey's order, but do not show page breaks.

    So a timer must be last on every page, or first, and only one of these may fit.
    """
    place = {name.rpartition("_")[0]: at for at, name in enumerate(columns)}  # a split multi-select
    place |= {name: at for at, name in enumerate(columns)}
    if not timers or any(task not in place for task in tasks):
        return {}
    ends = np.array([place[name] for name in timers])
    for needed in (tasks, questions):
        before = ends.searchsorted([place[name] for name in needed])
        fitting = [x for x in (0, 1) if before.min() >= x and before.max() - x < len(timers)]
        if len(fitting) == 1:
            return {task: ends.searchsorted(place[task]) - fitting[0] for task in tasks}
    return {}
