"""Comparisons in a platform's export: two inputs, and a field that chooses one of them."""

import numpy as np
import pandas as pd

from ...kinds.pair.choices import chosen_items
from ...kinds.pair.table import KIND
from ...phrases import quote, some
from ..columns import count_distinct
from ..source import Source
from .fields import stack
from .sides import Columns, choices_between, ranked_columns, side_columns


def stack_with_comparisons(
    source: Source,
    rows: pd.DataFrame,
    fields: pd.DataFrame,
    inputs: pd.DataFrame,
    gold: pd.DataFrame | None = None,
) -> pd.DataFrame:
    """As `stack`, with the items in `left` and `right`, and the chosen one as label and gold."""
    kinds = source.options.listed("kind")
    if not (sides := side_columns(inputs)) or not all(each.endswith(KIND) for each in kinds):
        return stack(rows, fields, gold)
    items = ranked_columns(inputs, sides)
    if not (kinds or _items_recur(inputs, items)):
        return stack(rows, fields, gold)
    left, right = (inputs[name].str.strip() for name in items)

    def as_items(table: pd.DataFrame, names: list[str]) -> dict[str, pd.Series]:
        found = {}
        for name in table.columns.intersection(names):
            if (choices := choices_between(inputs, sides, table[name])) is not None:
                found[name] = chosen_items(left, right, choices).mask(
                    np.isnan(choices), table[name]
                )
        return found

    if not (compared := as_items(fields, list(fields.columns))):
        return stack(rows, fields, gold)
    source.notes.append(
        f"Read {some(compared)} as comparisons of {quote(items[0])} with {quote(items[1])}. "
        "Pass --kind single to read the answers as classes."
    )
    gold = None if gold is None else gold.assign(**as_items(gold, list(compared)))
    answers = stack(rows.assign(left=left, right=right), fields.assign(**compared), gold)
    return answers.assign(kind=np.where(answers["question"].isin(compared), KIND, ""))


def _items_recur(inputs: pd.DataFrame, items: Columns) -> bool:
    """Whether many items meet several others. Otherwise there is nothing to rank."""
    left, right = (inputs[name] for name in items)
    item, other = pd.concat([left, right]), pd.concat([right, left])
    return count_distinct(item, other) > 1.2 * count_distinct(item)
