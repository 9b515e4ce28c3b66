"""Gorilla's data: a row for each event, of which only those of a response zone are answers."""

import pandas as pd

from crowdtell.schema import InputError
from crowdtell.schema.columns import KNOWN

from ...phrases import some
from ...preparation.values.numbers import read_numbers
from ..columns import count_distinct, repeat_rate
from ..layouts.fields import submissions
from ..layouts.keys import FEW_REPEATS
from ..names import plain
from ..source import Source

SHEET = "Spreadsheet: "
NO_ITEM = ("display", "answer", "randomiseblocks", "randomisetrials")


def recognizes(source: Source) -> bool:
    typed = source.find("Zone Type", "Response Type")
    return bool(typed) and source.has("Participant Private ID", "Response")


def read(source: Source) -> pd.DataFrame:
    if source.has("Zone Type"):
        answered = source.cells("Zone Type").str.startswith("response")
    else:  # Task Builder 2
        answered = source.cells("Response Type") == "response"
        answered &= source.cells("Key") != "quantised"
    source.skip(~answered, "of events other than responses")
    source.skip(source.cells("Timed Out").isin(["1", "true", "True"]), "that timed out")
    if source.table.empty:
        raise InputError("this Gorilla export has no responses")
    public, private = (source.cells(f"Participant {x} ID") for x in ("Public", "Private"))
    named = not public.isin(["", "BLINDED"]).any()
    known = named and count_distinct(public) == count_distinct(private)
    worker = f"Participant {'Public' if known else 'Private'} ID"
    question = _question(source, private)
    items = source.options.listed("task") or _items(source, private, question)
    rows = submissions(
        source,
        source.joined(*items),
        worker,
        seconds=read_numbers(source.cells("Reaction Time")) / 1000,
        submitted_at=source.cells("UTC Timestamp", "UTC Date"),
    )
    if KNOWN not in rows and count_distinct(question) == 1:
        rows[KNOWN] = source.cells("ANSWER", f"{SHEET}ANSWER")
    source.layout = f"Gorilla data, task from {some(items)}"
    label = source.chosen(list(source.table.columns)) or ["Response"]
    return rows.assign(question=question, label=source.cells(label[0]))


def _question(source: Source, workers: pd.Series) -> pd.Series:
    """The screen and the zone, where a trial has several responses."""
    if named := source.column("question"):
        return source.table[named]
    trial = source.cells("Task Name") + source.cells("Trial Number") + source.cells("Question")
    place = source.cells("Screen Name", "Screen") + " " + source.cells("Zone Name", "Object Name")
    several = count_distinct(workers, trial, place) > count_distinct(workers, trial)
    return place.str.strip() if several else source.cells()


def _items(source: Source, workers: pd.Series, question: pd.Series) -> list[str]:
    """The fewest columns of the researcher's spreadsheet that tell a worker's trials apart."""
    table, columns = source.table, source.table.columns.tolist()
    own = [name for name in columns if name.startswith(SHEET)]
    if not own and (display := source.find("display")):  # the spreadsheet's columns come last
        own = columns[columns.index(source.find("randomise_blocks") or display) :]
    own = [x for x in own if plain(x.removeprefix(SHEET)) not in NO_ITEM and x[0] != ":"]
    items: list[str] = []
    sizes = {name: count_distinct(table[name]) for name in own}
    for name in sorted(own, key=lambda name: -sizes[name]):
        keys = [workers, question, *(table[item] for item in items)]
        finer = count_distinct(*keys, table[name]) > count_distinct(*keys)
        if finer and (not items or repeat_rate(*keys) > FEW_REPEATS):
            items.append(name)
    if items:
        return items
    if found := source.find("Question", "Spreadsheet Row"):
        return [found]
    source.notes.append("Tasks are told apart by position; if they were shuffled, pass --task.")
    return ["Trial Number"]
