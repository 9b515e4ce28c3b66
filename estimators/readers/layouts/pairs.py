"""A row for each task, with its answers side by side: `worker1, label1, worker2, label2`."""

import re

import pandas as pd

from ...phrases import some
from ..names import USUAL, stem
from ..source import Source


def unpair(source: Source) -> None:
    """Give each such pair a row of its own, if the table has them."""
    table = source.table
    workers, labels = (_numbered(table, USUAL[role]) for role in ("worker", "label"))
    settled = source.options.wide or source.options.labels or source.column("worker", "worker")
    if settled or len(workers) < 2 or workers.keys() != labels.keys():
        return
    paired = [name for number in workers for name in (workers[number], labels[number])]
    rest = table.drop(columns=[*paired, *filter(None, [source.find("label")])])
    parts = [rest.assign(worker=table[workers[n]], label=table[labels[n]]) for n in workers]
    table = pd.concat(parts, ignore_index=True)
    source.table = table[(table["worker"] != "") | (table["label"] != "")]
    source.notes.append(f"Took workers and labels from the pairs of columns {some(paired, 4)}.")


def _numbered(table: pd.DataFrame, stems: list[str]) -> dict[str, str]:
    numbers = {name: re.sub(r"\D", "", name) for name in table.columns if stem(name) in stems}
    return {number: name for name, number in numbers.items() if number}
