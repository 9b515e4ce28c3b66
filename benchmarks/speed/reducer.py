"""From a SQLite store to a data frame, beside crowd-kit's Dawid-Skene fitting those answers.

    python benchmarks/speed/reducer.py [--answers 1000000] [--only worker|answer]

Needs crowd-kit. The crowd is simulated, and times are the process's CPU time.
"""

import argparse
from collections.abc import Iterable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd
from _timing import CORE, timed
from crowdkit.aggregation import DawidSkene
from msgspec.structs import replace

from crowdtell.collector import Store
from crowdtell.schema import Batch, answers_table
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
    with TemporaryDirectory() as folder, Store(Path(folder, "store.db")) as store:
        project = store.projects.create("benchmark")
        store.add(project, sent)

        def read() -> pd.DataFrame:
            return answers_table(store.answers(project))

        first, answers = timed(read, runs=1)
        again, _ = timed(read)
    theirs, _ = timed(lambda: DawidSkene().fit_predict(answers[CORE]))
    print(f"{len(answers):,} answers, {name}. crowd-kit's Dawid-Skene: {theirs:.1f} s")
    print(f"  first read, which reduces every event: {first:.1f} s; ratio {theirs / first:.2f}")
    print(f"  later reads: {again:.1f} s; ratio {theirs / again:.2f} (target: 3 or more)")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--answers", type=int, default=1_000_000)
    parser.add_argument("--only", choices=["worker", "answer"], help="what has a page load")
    options = parser.parse_args()
    count = options.answers
    crowd = simulate(tasks=count // 5, workers=count // 100, answers_per_task=5)
    if options.only != "answer":
        compare("a page load for each worker", crowd.batches("key"))
    if options.only != "worker":
        compare("a page load for each answer", a_load_each(crowd.batches("key")))


if __name__ == "__main__":
    main()
