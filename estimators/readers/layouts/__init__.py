"""The shapes that a table of answers takes when no platform dictates one."""

import pandas as pd

from ..names import USUAL
from ..source import Source
from .long import find_task, read_long
from .pairs import unpair
from .wide import read_wide


def read_plain(source: Source) -> pd.DataFrame:
    unpair(source)
    worker = None if source.options.wide else source.column("worker", *USUAL["worker"])
    task = find_task(source, besides=worker)
    labelled = bool(source.options.labels or source.find(*USUAL["label"]))
    if task and worker:
        return read_long(source, task, worker)
    if (answers := read_wide(source, task, worker)) is not None:
        return answers
    if task and labelled and source.among_others:
        source.table = source.table.assign(**{"file name": source.path.stem})
        return read_long(source, task, "file name")
    missing = [role for role, name in (("task", task), ("worker", worker)) if not name]
    missing += [] if labelled else ["label"]
    fix = "name " + ("them" if len(missing) > 1 else "it") + " with --" + ", --".join(missing)
    wide = "" if worker else ", or pass --wide if each worker has a column"
    raise source.lacks(f"no {' or '.join(missing)} column", fix + wide)
