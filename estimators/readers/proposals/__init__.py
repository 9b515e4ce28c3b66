"""Options under which an unclear table may be read, the likeliest first. None is used untried."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain

from ..cells import filled
from ..columns import (
    count_distinct,
    is_long_text,
    repeat_rate,
)
from ..layouts.content import is_content
from ..layouts.families import Families
from ..layouts.keys import FEW_REPEATS, find_worker, looks_headless
from ..layouts.lists import parallel_lists
from ..names import USUAL, is_summary
from ..options import FILE, ROW
from ..source import Change, Source
from .long import KeySearch
from .row_names import row_name
from .wide import wide_changes

SAMPLE_ROWS = 30_000


def propose(source: Source) -> Iterator[Iterable[Change]]:
    """Rounds of changes. A round is tried only if none before it gave a reading."""
    options = source.options
    source.table = source.table.head(SAMPLE_ROWS).copy(deep=False)
    if source.platform:
        yield _finer_tasks(source)
        return
    if not options.no_header and looks_headless(source.table):
        yield [{"no_header": True}]
        return
    if source.sheet and source.notes and not options.listed("sheet"):
        yield [{"sheet": "*"}]
    lists = _lists(source)
    families = [] if source.inner else Families(source).found
    wide = wide_changes(source, families)
    if any(family.named for family in families):
        yield wide
    long = chain(KeySearch(source, families).changes(), _ticks(source))
    if find_worker(source):
        yield long
    # A whole object comes before the lists inside it.
    for depth in sorted({names[0].count(".") for names in lists}):
        own = [names for names in lists if names[0].count(".") == depth]
        yield [{"unnest": [*options.listed("unnest"), *names]} for names in own]
    yield _mappings(source)
    yield long
    yield wide
    if worker := find_worker(source):
        yield [{"worker": worker}]
    elif not (lists or source.inner or any(family.are_tallies() for family in families)):
        task = row_name(source)
        yield [{"worker": FILE, "task": task}] if task != ROW else []


def _mappings(source: Source) -> Iterator[Change]:
    """An object of labels by worker, or of workers by label."""
    for key in (name for name in source.inner if name.endswith(".key")):
        value = key.removesuffix("key") + "value"
        if value in source.table:
            # A worker is in a row only once.
            once = ROW in source.table and not repeat_rate(source.table[ROW], source.table[key])
            worker, label = (key, value) if once else (value, key)
            yield {"task": row_name(source), "worker": worker, "label": label}


def _ticks(source: Source) -> Iterator[Change]:
    """A row for each ticked option, where no worker gives a task the same label twice."""
    if source.keys.keys() == {"task", "worker"} and (label := source.find(*USUAL["label"])):
        keys = [source.table[source.joined(*names)] for names in source.keys.values()]
        labels_differ = repeat_rate(*keys, source.table[label]) < FEW_REPEATS / 10
        if repeat_rate(*keys) > FEW_REPEATS and labels_differ:
            yield {"kind": "multi"}


def _lists(source: Source) -> list[list[str]]:
    """The groups of lists that may hold answers. Below a list, only its own items can."""
    done = set(map(source.find, source.options.listed("unnest")))
    inside = (x for x in source.aliases.values() if x not in source.inner)
    done |= {x.rpartition(".")[0] for x in inside if is_long_text(source.table[x])}  # content
    allowed = set(source.inner or source.table.columns)
    groups = (
        [x for x in names if x in allowed and x not in done and not _no_answers(x)]
        for names in parallel_lists(source)
    )
    return [names for names in groups if names]


def _no_answers(name: str) -> bool:
    return is_summary(name) or is_content(name) or bool(re.search("soft|prob|_dist$", name))


def _finer_tasks(source: Source) -> Iterator[Change]:
    """A platform's task with one more column, which tells a worker's rows apart."""
    if source.keys.keys() == {"task", "worker"}:
        task, worker = (source.table[source.joined(*source.keys[x])] for x in ("task", "worker"))
        complete = [name for name in source.table.columns if filled(source.table[name]).all()]
        sizes = {name: count_distinct(task, source.table[name]) for name in complete}
        for name in sorted(complete, key=sizes.__getitem__):
            unique = repeat_rate(task, worker, source.table[name]) < FEW_REPEATS
            if unique and sizes[name] < 0.8 * len(task):
                yield {"task": [*source.keys["task"], name]}
