"""Planned answers as the events that a task page would send."""

from collections.abc import Iterator, Sequence
from itertools import groupby, islice
from operator import attrgetter

import numpy as np
import pandas as pd

from crowdtell.schema import Batch
from crowdtell.schema import events as ev

from .kinds import KINDS
from .timeline import PlannedAnswer, timeline

QUESTION = "label"
ANSWERS_PER_BATCH = 20
ROWS_AT_ONCE = 2000  # few enough to stay in the processor's cache


class _Row(PlannedAnswer, gc=False):
    worker: str
    task: str
    shown_at: float
    chars: int
    pointer_pixels: int
    scroll_pixels: int
    keys: int
    pastes: int
    input_mode: ev.InputMode
    automated: bool
    left: str | None
    right: str | None


def render_events(answers: pd.DataFrame, options: Sequence[str], project: str) -> Iterator[Batch]:
    """One page load for each worker, whose `answers` are in order, sent in several batches."""
    for worker, rows in groupby(_rows_by_worker(answers), attrgetter("worker")):
        page, sent = None, 0
        while part := list(islice(rows, ANSWERS_PER_BATCH)):
            first = part[0]
            page = page or ev.Page(
                f"{worker}-{first.shown_at:.0f}", worker, first.shown_at, first.variant
            )
            events = _events(part, options, page.origin, sent)
            sent += len(events)
            yield Batch(1, project, page, events)


def _rows_by_worker(answers: pd.DataFrame) -> Iterator[_Row]:
    submitted = answers["submitted_at"].dt.as_unit("ms").astype("int64")
    optional = {name: answers.get(name) for name in ("copies", "left", "right")}
    table = answers.assign(shown_at=submitted - (answers["seconds"] * 1000).round(), **optional)
    order = pd.factorize(table["worker"])[0].argsort(kind="stable")
    columns = [_as_array(table[name])[order] for name in _Row.__struct_fields__]
    for start in range(0, len(order), ROWS_AT_ONCE):
        yield from map(_Row, *(column[start : start + ROWS_AT_ONCE].tolist() for column in columns))


def _as_array(column: pd.Series) -> np.ndarray:
    """Equal texts become one Python object, which is quicker than one for each row."""
    if not isinstance(column.dtype, pd.StringDtype):
        return column.to_numpy()
    codes, texts = pd.factorize(column, use_na_sentinel=False)
    return texts.to_numpy()[codes]


def _events(rows: list[_Row], options: Sequence[str], origin: float, seq: int) -> list[ev.AnyEvent]:
    """`seq` is the first event's number."""
    events: list[ev.AnyEvent] = []
    for row in rows:
        task, shown = row.task, row.shown_at - origin
        row.label = KINDS[row.kind].as_sent(row.label)
        events.append(ev.Show(seq, shown, task, row.chars, row.variant != "none"))
        seq += 1
        for at, action, label in timeline(row, options):
            t = round((shown + at) * 100) / 100  # rounding to digits is several times slower
            match action:
                case "reveal":
                    events.append(ev.Reveal(seq, t, task))
                case "conceal":
                    events.append(ev.Conceal(seq, t, task))
                case "choose":
                    events.append(ev.Choose(seq, t, task, QUESTION, label))
                case "submit":
                    counts = row.pointer_pixels, row.scroll_pixels, row.keys, row.pastes, row.copies
                    events.append(ev.Activity(seq, t, task, *counts))
                    seq += 1
                    answer = ev.Answer(QUESTION, row.kind, row.label, row.left, row.right)
                    events.append(ev.Submit(seq, t, task, [answer], row.input_mode, row.automated))
                case "away":
                    events.append(ev.Away(seq, t))
                case "back":
                    events.append(ev.Back(seq, t))
                case "copy":  # has no event of its own: the activity counts it
                    continue
            seq += 1
    return events
