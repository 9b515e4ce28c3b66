"""Prodigy's JSON Lines: a line for each annotation, whose `answer` is the button that ended it."""

import pandas as pd

from crowdtell.schema import InputError

from ..cells import text_column
from ..columns import count_distinct, repeat_rate
from ..layouts.fields import submissions
from ..nested import expecting, parse_all
from ..options import FILE
from ..source import Source

READS_FILES_TOGETHER = True


def recognizes(source: Source) -> bool:
    return "_input_hash" in source.table and source.has("answer")


def read(source: Source) -> pd.DataFrame:
    source.skip(source.cells("answer") == "ignore", "that workers ignored")
    marking = (source.cells("options") == "") & source.cells("_view_id").str.endswith("manual")
    if marking.all() and len(marking):
        raise InputError("this Prodigy export has only marked spans; crowdtell compares choices")
    source.skip(marking, "of marked spans")
    choosing = source.cells("options", "accept") != ""
    source.skip(choosing & (source.cells("answer") != "accept"), "of choices that were rejected")
    choosing = choosing[source.table.index]
    who = source.cells("_annotator_id").replace("", None).fillna(source.cells("_session_id"))
    source.table["annotator"] = who.mask(who == "", source.table[source.named(FILE)])
    # Otherwise a label was suggested, and the button is the answer.
    question = source.cells("label").mask(choosing, "")
    task = _task(source, question)
    rows = submissions(source, task, "annotator", submitted_at=source.cells("_timestamp"))
    with expecting("'accept'"):
        chosen = parse_all(source.cells("accept"), [])
        several = bool(source.cells("config").str.contains('"multiple"').any())
        several = several or any(len(each) > 1 for each in chosen)
        labels = text_column((x if several else next(iter(x), "") for x in chosen), rows.index)
    source.layout = "a Prodigy export"
    return rows.assign(
        question=question,
        label=labels.where(choosing, source.cells("answer")),
        kind=choosing.map({True: "multi" if several else "", False: "single"}),
    )


def _task(source: Source, question: pd.Series) -> str:
    """The input, unless it was asked about in several ways; by the user's own id if that fits."""
    table = source.table
    again = repeat_rate(table["_input_hash"], table["annotator"], question) > 0
    spans = (source.cells("spans").str.len() > 2) & (source.cells("options") == "")
    task = "_task_hash" if (again or spans.any()) and "_task_hash" in table else "_input_hash"
    own = source.cells("id")
    tasks = count_distinct(table[task])
    one_to_one = count_distinct(own) == count_distinct(own, table[task]) == tasks
    return "id" if one_to_one and tasks > 1 else task
