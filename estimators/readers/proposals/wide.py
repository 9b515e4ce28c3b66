"""The ways to read a table whose columns could be workers, tasks or questions."""

from collections.abc import Iterator
from itertools import takewhile

from ..columns import is_long_text
from ..layouts.content import is_content
from ..layouts.families import Family
from ..layouts.keys import task_names
from ..names import PERSONAL
from ..options import FILE
from ..source import Change, Source, choose
from .row_names import row_name

MOST_NAMED = 60  # columns in one command


def wide_changes(source: Source, families: list[Family]) -> Iterator[Change]:
    table, rows = source.table, row_name(source)
    people = any(PERSONAL.search(name) for name in table.columns)
    of_tasks = bool(task_names(source, None)[0]) or any(
        is_content(name) or is_long_text(table[name]) for name in table.columns[:20]
    )
    for whole in families:
        if whole.are_tallies():
            continue
        whole = whole.only([name for name in whole.names if name not in whole.summaries()])
        across, down = whole.agreement(), whole.agreement(across=False)
        choice = _choice(source, whole.names)
        by_task = [] if of_tasks or whole.named else [{"wide": True, "worker": rows} | choice]
        series, numbered = whole.series(), whole.may_be_numbered_questions()
        by_worker = []
        if (of_tasks or not people) if series else whole.question_like <= 0.5:
            choices = series[:3]
            # Numbered series may be workers of several sorts; others are several questions.
            if not series or all(name[-1].isdigit() for name in whole.names):
                choices.append(whole.names)
            by_worker = [{"wide": True, "task": rows} | _choice(source, x) for x in choices]
        by_one_worker = []
        if not series and (numbered or not whole.named):
            by_one_worker = [{"worker": FILE, "task": rows} | choice]
        if whole.question_like >= 1 / 3 and not people:
            yield from by_one_worker + by_worker + by_task
        elif people or down.kappa > across.kappa:
            yield from by_task + by_worker
        else:
            yield from by_worker + by_task + (by_one_worker if numbered else [])


def _choice(source: Source, names: list[str]) -> Change:
    """--label for these columns, as a pattern where one fits."""
    columns = source.table.columns.tolist()
    start, end = _shared_start(names), _shared_start([name[::-1] for name in names])[::-1]
    for pattern in (f"{start}*", f"*{end}"):
        if len(names) > 3 and len(pattern) > 1 and choose(columns, [pattern], "label") == names:
            return {"label": pattern}
    return {"label": names} if len(names) <= MOST_NAMED else {}


def _shared_start(names: list[str]) -> str:
    letters = takewhile(lambda each: len(set(each)) == 1, zip(*names, strict=False))
    return "".join(each[0] for each in letters)
