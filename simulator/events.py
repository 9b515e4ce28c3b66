"""Planned answers as the events that a task page would send."""

from collections.abc import Iterator, Sequence

import pandas as pd

from crowdtell.schema import Batch
from crowdtell.schema import events as ev

from .kinds import KINDS
from .timeline import Row, has_button, timeline

QUESTION = "label"
ANSWERS_PER_BATCH = 20


def render_events(answers: pd.DataFrame, options: Sequence[str], project: str) -> Iterator[Batch]:
    """One page load for each worker, whose `answers` are in order, sent in several batches."""
    submitted = answers["submitted_at"].dt.as_unit("ms").astype("int64")
    table = answers.assign(submitted_at=submitted - (answers["seconds"] * 1000).round())
    table = table.rename(columns={"submitted_at": "shown_at"})
    columns = {name: table[name].to_numpy() for name in table}
    for positions in table.groupby("worker", sort=False).indices.values():
        values = zip(*(column[positions].tolist() for column in columns.values()), strict=True)
        rows = [dict(zip(columns, row, strict=True)) for row in values]
        worker, origin, variant = (rows[0][name] for name in ("worker", "shown_at", "variant"))
        page = ev.Page(f"{worker}-{origin:.0f}", worker, origin, variant)
        sent = 0
        for start in range(0, len(rows), ANSWERS_PER_BATCH):
            events: list[ev.AnyEvent] = []
            for row in rows[start : start + ANSWERS_PER_BATCH]:
                events += _events(row, options, row["shown_at"] - origin, sent + len(events))
            sent += len(events)
            yield Batch(1, project, page, events)


def _events(row: Row, options: Sequence[str], shown: float, first: int) -> list[ev.AnyEvent]:
    task = row["task"]
    row = {**row, "label": KINDS[row["kind"]].as_sent(row["label"])}
    events: list[ev.AnyEvent] = [ev.Show(first, shown, task, row["chars"], has_button(row))]
    steps = (step for step in timeline(row, options) if step[1] != "copy")  # which is only counted
    for seq, (at, action, label) in enumerate(steps, first + 1):
        t = round((shown + at) * 100) / 100  # rounding to digits is several times slower
        match action:
            case "away":
                events.append(ev.Away(seq, t))
            case "back":
                events.append(ev.Back(seq, t))
            case "reveal":
                events.append(ev.Reveal(seq, t, task))
            case "conceal":
                events.append(ev.Conceal(seq, t, task))
            case "choose":
                events.append(ev.Choose(seq, t, task, QUESTION, label))
            case "submit":
                counts = row["pointer_pixels"], row["scroll_pixels"], row["keys"], row["pastes"]
                answer = ev.Answer(QUESTION, row["kind"], row["label"])
                events.append(ev.Activity(seq, t, task, *counts, copies=row.get("copies")))
                events.append(
                    ev.Submit(seq + 1, t, task, [answer], row["input_mode"], row["automated"])
                )
    return events
