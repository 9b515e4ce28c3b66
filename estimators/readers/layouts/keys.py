"""Which columns name the task and the worker."""

import re

import pandas as pd

from crowdtell.schema.cells import read_cell

from ..cells import all_text, filled, text
from ..columns import count_distinct, key_codes, repeat_rate
from ..names import (
    AN_ID,
    ASKS_FOR_ID,
    FALLBACK_TASK_NAMES,
    RATER,
    USUAL,
    as_in_header,
    is_nameless,
    plain,
)
from ..options import FILE, KEY, NOBODY, ROW
from ..source import Source, Unclear
from .content import is_content

FEW_REPEATS = 0.1
ANY_ROLE = {*FALLBACK_TASK_NAMES, *(name for names in USUAL.values() for name in names)}
NUMBERED_RATER = re.compile(rf"({RATER})[\W_]*(\d+|[a-z])", re.I)
MAYBE_CODED = re.compile("participant|respondent|listener|reviewer|user", re.I)
NO_TASK = re.compile(
    rf"{RATER}|annotation|assignment|session|batch|label|class|categ|answer|response|user|author",
    re.I,
)


def find_worker(source: Source) -> str | None:
    if source.options.listed("worker"):
        return source.column("worker")
    inner = [alias for alias in USUAL["worker"] if source.aliases.get(alias) in source.inner]
    if inner:
        return source.aliases[inner[0]]
    if source.files:
        return FILE
    asking = (name for name in source.table.columns if ASKS_FOR_ID.search(name))
    return source.find(*USUAL["worker"]) or next(asking, None)


def has_rater_columns(source: Source, worker: str) -> bool:
    """Beside `Coder A` and `Coder B`, a participant is someone whose words were coded."""
    if source.options.listed("worker") or source.inner or worker == FILE:
        return False
    raters = [name for name in source.table.columns if NUMBERED_RATER.fullmatch(name)]
    return len(raters) > 1 and bool(MAYBE_CODED.match(worker)) and not source.find(*USUAL["label"])


def task_names(source: Source, worker: str | None) -> tuple[list[str], list[str]]:
    """The columns that are named as tasks are, and those that may name one if none is."""
    labels = map(source.find, source.options.listed("label"))
    taken = source.reserved_columns() | {worker, *source.objects, *labels}

    def available(names: list[str]) -> list[str]:
        return [name for name in map(source.find, names) if name and name not in taken]

    usual, others = available(USUAL["task"]), available(FALLBACK_TASK_NAMES)
    ids = [n for n in source.table.columns if AN_ID.search(n) and not NO_TASK.search(n)]
    others += [name for name in ids if name not in {*taken, *usual, *others, KEY}]
    shown = [name for name in source.table.columns if is_content(name) and name not in taken]
    only_ids = worker and not available(FALLBACK_TASK_NAMES)
    if only_ids and all(source.table[name].is_unique for name in others):  # they number the rows
        others += shown
    return usual, list(dict.fromkeys(others or shown))


def find_task(source: Source, worker: str | None) -> str | None:
    if source.options.listed("task"):
        return source.column("task")
    table = source.table
    usual, others = task_names(source, worker)
    within = [
        name for name in usual + others if name in source.inner and repeat_rate(table[name]) > 0
    ]
    if worker in (*source.inner, NOBODY) and source.inner and not within:
        return _name_of_rows(source, [name for name in usual + others if name not in source.inner])
    if len(usual + others) > 1:  # `task` may name the kind of work, with its items elsewhere
        varied = [name for name in usual if (table[name] != table[name].iloc[0]).any()]
        usual = varied if varied or len(table) >= 3 else usual
    if usual or not others:
        return next(iter(usual), None)
    if not worker:
        others = [KEY, *others] if KEY in table else others
        return next((name for name in others if table[name].is_unique), others[0])
    repeating = [name for name in others if not table[name].is_unique]
    question = source.column("question", *USUAL["question"])
    for keys in ([worker], [worker, question or worker]):
        who = key_codes(*(table[name] for name in keys))
        if fitting := [name for name in repeating if repeat_rate(who, table[name]) <= FEW_REPEATS]:
            return _finest(source, fitting)
    return next((name for name in repeating + others if plain(name) in FALLBACK_TASK_NAMES), None)


def _name_of_rows(source: Source, names: list[str]) -> str:
    """Where each row held all the answers to one task."""
    rows = count_distinct(source.table[ROW])
    for name in [KEY, *names]:
        if (
            name in source.table
            and count_distinct(source.table[name]) >= (1 - FEW_REPEATS / 5) * rows
        ):
            return name
    if names:
        raise Unclear(
            f"several rows have the same {names[0]!r}, and may or may not be one task", source
        )
    return ROW


def _finest(source: Source, names: list[str]) -> str:
    """Of ids such as a comment's and its thread's, the one that tells the most rows apart."""
    table = source.table
    names = [name for name in names if not plain(name).startswith("trial")] or names
    sizes = {name: count_distinct(table[name]) for name in names}
    task = next(name for name in names if sizes[name] >= 0.95 * max(sizes.values()))
    for name in names:
        if count_distinct(table[task], table[name]) > 1.1 * sizes[task] + 1:
            raise Unclear(f"either {task!r} or {name!r} may name the task", source)
    return task


def keep_ids(source: Source, task: str, unused: list[str]) -> list[str]:
    """The tasks' other ids, by which users join the results to their sheet. Returns their names."""
    table = source.table
    names = [name for name in unused if AN_ID.search(name) and not NO_TASK.search(name)]
    if not (names := [name for name in names if name != KEY]):
        return []
    tasks = table[[task, *names]].drop_duplicates(task)
    names = [
        name
        for name in names
        if count_distinct(table[task], table[name]) == len(tasks)
        and repeat_rate(tasks[name]) <= FEW_REPEATS
    ]
    if names:
        source.ids = all_text(tasks[names]).set_axis(text(tasks[task]).str.strip().map(read_cell))
    return names


def looks_headless(table: pd.DataFrame) -> bool:
    """Whether the header is like the rows below it."""
    if any(plain(name) in ANY_ROLE for name in table.columns):
        return False
    columns = table.head(1000).iloc[:, :50].items()
    named = {as_in_header(str(name)): text(cells[filled(cells)]) for name, cells in columns}
    named = {name: cells for name, cells in named.items() if not is_nameless(name)}
    for name, cells in named.items():  # a word above numbers is a name
        numbers = pd.to_numeric(pd.Series([name, *cells]), errors="coerce").notna()
        if len(cells) > 1 and numbers[1:].all() and not numbers[0]:
            return False
    recurring = sum(bool((cells == name).any()) for name, cells in named.items())
    return recurring > 0 and recurring >= len(named) / 2
