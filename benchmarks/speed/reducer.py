"""Reducing events to answers, beside crowd-kit's Dawid-Skene fitting those answers.

    python benchmarks/speed/reducer.py [--answers 1000000]

Needs crowd-kit. The crowd is simulated, and times are the process's CPU time.
"""

import argparse
from collections.abc import Iterable, Iterator
from itertools import chain, groupby
from operator import attrgetter

import msgspec
import pandas as pd
from _timing import CORE, timed
from crowdkit.aggregation import DawidSkene
from msgspec.structs import replace

from crowdtell.schema import Batch, answers_table, reduce_events
from crowdtell.schema.events import AnyEvent, Submit
from crowdtell.simulator import simulate


def a_load_each(batches: Iterable[Batch]) -> Iterator[Batch]:
    """The same work on a site that loads a new page after each answer."""
    for batch in batches:
        events: list[AnyEvent] = []
        for event in batch.events:
            if not events:
                start = event.t
            events.append(replace(event, seq=len(events), t=round(event.t - start)))
            if isinstance(event, Submit):
                page, origin = batch.page, round(batch.page.origin + start)
                page = replace(page, id=f"{origin:x}", origin=origin, browser=page.worker)
                sent = origin + events[-1].t
                yield replace(batch, page=page, events=events, sent=sent, received=sent + 40)
                events = []


def compare(name: str, sent: Iterable[Batch]) -> None:
    stored = [msgspec.json.encode(batch) for batch in sent]

    def reduce() -> pd.DataFrame:
        batches = map(msgspec.json.Decoder(Batch).decode, stored)
        by_worker = groupby(batches, attrgetter("page.worker"))  # as the store reads them
        return answers_table(chain.from_iterable(reduce_events(own) for _, own in by_worker))

    ours, answers = timed(reduce)
    theirs, _ = timed(lambda: DawidSkene().fit_predict(answers[CORE]))
    print(f"{len(answers):,} answers, {name}, from stored JSON to a data frame: {ours:.1f} s")
    print(f"crowd-kit's Dawid-Skene: {theirs:.1f} s; ratio {theirs / ours:.2f} (target: 1 or more)")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--answers", type=int, default=1_000_000)
    count = parser.parse_args().answers
    crowd = simulate(tasks=count // 5, workers=count // 100, answers_per_task=5)
    compare("a page load for each worker", crowd.batches("key"))
    compare("a page load for each answer", a_load_each(crowd.batches("key")))


if __name__ == "__main__":
    main()
