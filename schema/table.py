"""The reducer's rows as a data frame."""

from collections.abc import Iterable, Sequence
from itertools import groupby, islice
from operator import itemgetter
from typing import TYPE_CHECKING, Any, get_args

from msgspec.structs import astuple, fields

from .columns import COLUMNS, SIDES, Row

if TYPE_CHECKING:
    import pandas as pd
    import pyarrow as pa

ROWS_AT_ONCE = 2000  # few enough to stay in the processor's cache
NO_DIGITS = str.maketrans("", "", "0123456789")


def answers_table(rows: Iterable[Row]) -> "pd.DataFrame":
    """Make the table that `analyze` takes.

    rows: from `reduce_events` or `Store.answers`.

    Returns a data frame with a row for each answer. It has `question` only where a task asks
    several, and `left` and `right` only where there are pairs.

    >>> from crowdtell.schema import answers_table, reduce_events
    >>> from crowdtell.simulator import simulate
    >>> crowd = simulate(tasks=4, workers=3, answers_per_task=2)
    >>> answers = answers_table(reduce_events(crowd.batches()))
    >>> len(answers), list(answers.columns[:3])
    (8, ['task', 'worker', 'label'])
    """
    import pandas as pd
    import pyarrow as pa

    from .strings import STR

    schema, rows = _arrow_schema(), iter(rows)
    parts, labels = [], [pd.Series(dtype=STR)]
    while part := list(islice(rows, ROWS_AT_ONCE)):
        columns = as_columns(part)
        labels.append(pd.Series(list(columns.pop("label"))))
        parts.append(pa.RecordBatch.from_pydict(columns, schema))
    table = pa.Table.from_batches(parts, schema)
    if table["left"].null_count == len(table):
        table = table.drop_columns(list(SIDES))
    table = table.to_pandas(types_mapper={pa.large_string(): STR}.get)
    table.insert(COLUMNS.index("label"), "label", pd.concat(labels, ignore_index=True))
    asked = zip(table["task"], table["worker"], table["question"], strict=True)
    several = table["question"].nunique() > 1 and asks_several(asked)
    return table if several else table.drop(columns="question")


def as_columns(rows: Sequence[Row]) -> dict[str, Sequence[Any]]:
    return dict(zip(COLUMNS, zip(*map(astuple, rows), strict=True), strict=True))


def _arrow_schema() -> "pa.Schema":
    """Without the label, which may be text in one row and a list in the next."""
    import pyarrow as pa

    arrow = {str: pa.large_string(), int: pa.int64(), float: pa.float64(), bool: pa.bool_()}
    types = {}
    for field in fields(Row):
        if field.name != "label":
            python_type, *_ = get_args(field.type) or [field.type]  # the first of `int | None`
            types[field.name] = arrow[python_type]
    return pa.schema(types | {"submitted_at": pa.timestamp("ms", "UTC")})


def asks_several(asked: Iterable[tuple[str, str, str]]) -> bool:
    """Whether a task asks several questions, from each row's task, worker and question.

    Tasks that share a form need a field name each, and yet may all ask the same thing. So a task
    that was `q2` on one worker's page and `q5` on another's has one question.
    """
    stems: dict[str, str] = {}
    for _, own in groupby(asked, key=itemgetter(1)):
        answered = set()
        for task, _, question in own:
            stem = question.translate(NO_DIGITS)
            if task in answered or stems.setdefault(task, stem) != stem:
                return True
            answered.add(task)
    return False
