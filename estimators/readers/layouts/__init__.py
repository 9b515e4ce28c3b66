"""The shapes that a table of answers takes when no platform dictates one.

A layout is read where the options, or the columns' names and contents, leave one reading. Anything
else raises `Unclear`, and is left to `proposals`.
"""

import pandas as pd

from ..names import MAYBE_WORKER, USUAL, plain
from ..options import FILE
from ..source import Source, Unclear
from .comparisons import read_comparisons
from .families import Families
from .keys import find_task, find_worker, has_rater_columns, looks_headless
from .lists import expand_objects, unnest
from .long import read_long
from .side_by_side import unstack_answers
from .wide import read_wide


def read_plain(source: Source) -> pd.DataFrame:
    options = source.options
    described = options.given().keys() & {"no_header", "task", "worker", "label"}
    if not described and looks_headless(source.table):
        raise source.lacks("no task or worker column", "the first row may be no header")
    if (comparisons := read_comparisons(source)) is not None:
        return comparisons
    expand_objects(source)
    unnest(source)
    unstack_answers(source)
    source.keep_rows()
    if options.wide:
        return read_wide(source)
    worker = find_worker(source)
    if worker and has_rater_columns(source, worker):
        return read_wide(source)
    task = find_task(source, worker)
    if worker and not task and source.has("left", "right"):  # each row is a comparison
        return read_long(source, None, worker)
    if not (task and worker):
        return read_wide(source)
    unsure = plain(worker) in MAYBE_WORKER and not (options.worker or source.own_name)
    if unsure and len(source.table) > 3 and source.table[task].is_unique:
        raise Unclear(f"no task has two rows, so {worker!r} may not name workers", source)
    return read_long(source, task, worker)


def is_one_workers(source: Source) -> bool:
    """Whether a file is one of several that each hold a worker's answers, under their name."""
    options = source.options
    if options.listed("worker"):
        return FILE in options.listed("worker")
    if options.wide or options.listed("unnest") or not source.own_name or find_worker(source):
        return False
    if not find_task(source, None):
        return False
    probe = source.fresh(options)
    expand_objects(probe)
    unnest(probe)
    unstack_answers(probe)
    if probe.inner or any(family.named for family in Families(probe).found):
        return False
    return bool(options.listed("label") or probe.find(*USUAL["label"]) or not Families(probe).found)
