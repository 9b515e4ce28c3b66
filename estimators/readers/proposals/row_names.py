"""The columns that name a table's rows."""

from itertools import combinations

from ..columns import MANY_VALUES, count_distinct
from ..layouts.keys import find_worker, task_names
from ..options import KEY, ROW
from ..source import Source

MOST_IDS = 12


def row_name(source: Source) -> str | list[str]:
    """The columns that tell the file's rows apart, if any that are named like ids do."""
    table = source.table
    rows = count_distinct(table[ROW]) if source.inner else len(table)
    usual, others = task_names(source, None)
    ids = [x for x in [*usual, *others, KEY, find_worker(source)] if x and x in table]
    ids = [name for name in ids if name not in source.inner][:MOST_IDS]
    first = table.columns[0]
    if count_distinct(table[first]) > MANY_VALUES and table[first].dtype.kind != "f":
        ids.append(first)
    for names in [*combinations(ids, 1), *combinations(ids, 2)]:
        if count_distinct(*(table[name] for name in names)) == rows:
            return list(names)
    return ROW
