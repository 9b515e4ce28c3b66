"""The shapes that a table of answers takes when no platform dictates one."""

import pandas as pd

from ..names import ASKS_FOR_ID, USUAL
from ..source import Source
from .long import find_task, read_long
from .pairs import unpair
from .wide import read_wide

OWN_NAME = "the name of the file or sheet"


def read_plain(source: Source) -> pd.DataFrame:
    unpair(source)
    asking = [name for name in source.table.columns if ASKS_FOR_ID.search(name)]
    worker = None if source.options.wide else source.column("worker", *USUAL["worker"], *asking[:1])
    task = find_task(source, besides=worker)
    labelled = bool(source.options.labels or source.find(*USUAL["label"]))
    if task and worker:
        return read_long(source, task, worker)
    if (answers := read_wide(source, task, worker)) is not None:
        return answers
    if task and labelled and source.own_name:
        source.table = source.table.assign(**{OWN_NAME: source.own_name})
        return read_long(source, task, OWN_NAME)
    missing = [role for role, name in (("task", task), ("worker", worker)) if not name]
    fix = "name " + ("them" if len(missing) > 1 else "it") + " with --" + ", --".join(missing)
    wide = "" if worker else ", or pass --wide if each worker has a column"
    raise source.lacks(f"no {' or '.join(missing)} column", fix + wide)
