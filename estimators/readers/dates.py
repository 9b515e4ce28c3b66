"""When answers were submitted, where the day and the month may be either way round."""

import pandas as pd

from crowdtell.schema import InputError

from ..phrases import count, some
from ..preparation.repeats import require_same_answers
from ..preparation.values.moments import DATE_ORDERS, DAY_FIRST, likelier_order, read_in_each_order
from .cells import filled
from .source import Source

# Until all files are joined, the columns that hold each reading of such dates.
UNDECIDED = {order: f":{order}" for order in DATE_ORDERS}


def read_dates(source: Source, answers: pd.DataFrame) -> None:
    """Make one source's `submitted_at` timestamps, in place."""
    cells, order = answers["submitted_at"], source.options.date_order
    if order not in (None, *DATE_ORDERS):
        raise InputError(f"--date-order takes {' or '.join(DATE_ORDERS)}, not {order!r}")
    readings = read_in_each_order(cells)
    moments = readings[order] if order in readings else next(iter(readings.values()))
    if moments.hasnans and len(unread := cells[moments.isna() & filled(cells)].dropna()):
        source.notes.append(
            f"Could not read {count(len(unread), 'date')}: {some(unread.unique(), 3)}."
        )
    answers["submitted_at"] = moments
    if len(readings) > 1 and not order:
        for each, name in UNDECIDED.items():
            answers[name] = readings[each]


def settle_date_order(answers: pd.DataFrame, notes: list[str]) -> None:
    """In place. An order is assumed only where no result depends on it."""
    if UNDECIDED[DAY_FIRST] not in answers:
        return
    certain = answers["submitted_at"]
    readings = {order: answers.pop(name).fillna(certain) for order, name in UNDECIDED.items()}
    require_same_answers(answers, readings)
    order = likelier_order(readings)
    answers["submitted_at"] = readings[order]
    notes.append(
        f"Read dates with the {'day' if order == DAY_FIRST else 'month'} first. The other order "
        "fits too, and gives the same results; --date-order chooses."
    )
