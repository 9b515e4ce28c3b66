"""Any export in which a hidden form field carried the snippet's own events."""

import pandas as pd

from crowdtell.schema import COLUMNS, InputError, answers_table, reduce_events
from crowdtell.schema.field import FIELD_PREFIX, read_fields

from ...phrases import count
from ..cells import TEXT, text_column
from ..nested import expecting, parse
from ..source import Source

SAMPLE_ROWS = 10_000
END_COLUMNS = 500  # platforms put such fields before or after the questions


def recognizes(source: Source) -> bool:
    table = source.table
    names = [name for name in table.columns[table.dtypes == TEXT].tolist() if name not in COLUMNS]
    ends = dict.fromkeys(names[:END_COLUMNS] + names[-END_COLUMNS:])
    return any(_carries(table[name].head(SAMPLE_ROWS)).any() for name in ends)


def read(source: Source) -> pd.DataFrame:
    fields = [
        field for cells in _carriers(source.table) for cell in cells for field in _fields(cell)
    ]
    whole, faults = [], []
    for field in fields:
        try:
            read_fields([field])
            whole.append(field)
        except InputError as fault:
            faults.append(fault)
    if faults and not whole:
        raise faults[0]
    if faults:
        source.notes.append(f"Skipped {count(len(faults), 'field')} of events. {faults[0]}")
    answers = answers_table(reduce_events(read_fields(whole)))
    source.layout = f"crowdtell's own events, from {count(len(whole), 'hidden field')}"
    return answers.assign(label=text_column(answers["label"], answers.index))


def _carriers(table: pd.DataFrame) -> list[pd.Series]:
    return [cells[_carries(cells)] for _, cells in table.items()]


def _carries(cells: pd.Series) -> pd.Series:
    return cells.str.contains(f'(?:^|"){FIELD_PREFIX}')


def _fields(value: object) -> list[str]:
    """A field is a cell of its own, or lies in the JSON that a form was packed into."""
    if isinstance(value, dict | list):
        items = value.values() if isinstance(value, dict) else value
        return [field for item in items for field in _fields(item)]
    if not isinstance(value, str) or FIELD_PREFIX not in value:
        return []
    if not value.startswith(("{", "[")):
        return [value]
    with expecting("a cell with crowdtell's events"):
        return _fields(parse(value))
