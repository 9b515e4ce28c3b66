"""A live job's refit after 100 new answers, beside a fit from nothing.

    python benchmarks/speed/refit.py [--answers 1000000] [--labels 3] [--seed 0]

A simulated adaptive job is stored without the last answer of 100 workers, and fitted. Then those
answers arrive. The running fitter refits, and so does a new one that starts with nothing in memory.
"""

import argparse
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd
from msgspec.structs import replace

from crowdtell.collector import Project, Store
from crowdtell.collector.hosted.job import Job
from crowdtell.collector.hosted.pool import Pool
from crowdtell.collector.hosted.setup import Item, host
from crowdtell.collector.oversight.claim import Claim
from crowdtell.collector.oversight.estimates import read_estimates
from crowdtell.jobs.refit.fitter import Fitter
from crowdtell.schema import Batch
from crowdtell.schema.events import Show
from crowdtell.schema.kinds import Single
from crowdtell.simulator import Simulation, simulate

NEW = 100


def without_last_answers(crowd: Simulation, seed: int, kept_back: list[Batch]) -> Iterator[Batch]:
    last = crowd.answers.groupby("worker")["task"].last().sample(NEW, random_state=seed).to_dict()
    for batch in crowd.batches():
        shown = {e.task: at for at, e in enumerate(batch.events) if isinstance(e, Show)}
        cut = shown.get(last.get(batch.page.worker), len(batch.events))
        if batch.events[cut:]:
            kept_back.append(replace(batch, events=batch.events[cut:]))
        if cut:
            yield replace(batch, events=batch.events[:cut])


def refit(store: Store, project: Project, fitter: Fitter) -> tuple[float, float]:
    """Seconds of CPU, and by the wall clock, which includes the pauses between writes."""
    claim = Claim.take(store, project.id)
    cpu, wall = time.process_time(), time.perf_counter()
    assert fitter.attempt(claim) is None
    seconds = time.process_time() - cpu, time.perf_counter() - wall
    with claim.releasing(store, rest=0, error=None):
        return seconds


def stored(store: Store, project: Project) -> tuple[pd.DataFrame, pd.Series]:
    """Each worker's verdict, and whether each task is open."""
    with store.read() as connection:
        rows = {row.worker: row.details for row in read_estimates(connection, project.id)}
        places = Pool.of(connection, project.id).places()
    is_open = pd.Series({number: own.wanted > own.judged for number, own in places.items()})
    return pd.DataFrame.from_dict(rows, orient="index")[["verdict", "settled"]], is_open


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--answers", type=int, default=1_000_000)
    parser.add_argument("--labels", type=int, default=3)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    labels = [f"label {number}" for number in range(options.labels)]
    sizes = {"tasks": options.answers // 4, "workers": options.answers // 100}
    crowd = simulate("demo", seed=options.seed, answers_per_task=4, labels=labels, **sizes)
    items = [Item(task, text) for task, text in crowd.tasks["text"].items()]
    job = Job(questions=[Single(labels=labels)], target_confidence=0.9)
    with TemporaryDirectory() as folder, Store(Path(folder, "job.db")) as store:
        project, new = store.projects.create("job", partial(host, job=job, given=items)), []
        store.add(project, without_last_answers(crowd, options.seed, new))
        del crowd, items
        running = Fitter(store)
        times = {"the first fit, which writes everything": refit(store, project, running)}
        store.add(project, new)
        ours = refit(store, project, running)
        workers, tasks = stored(store, project)
        times["a new process, with results stored"] = refit(store, project, Fitter(store))
        whole_workers, whole_tasks = stored(store, project)

    print(f"The refit after {NEW} answers: {ours[0]:.2f} s of CPU, {ours[1]:.2f} s by the clock")
    for name, (cpu, wall) in times.items():
        ratios = f"{cpu / ours[0]:.1f} and {wall / ours[1]:.1f} times as long"
        print(f"{name}: {cpu:.1f} s of CPU, {wall:.1f} s by the clock; {ratios}")
    differ = (workers.reindex(whole_workers.index) != whole_workers).any(axis=1)
    active = differ[[batch.page.worker for batch in new]]
    print(f"Verdicts that differ: {differ.sum()} of {len(differ):,}; {active.sum()} of the active")
    print(f"Tasks open in only one: {(tasks != whole_tasks).sum()} of {len(tasks):,}")


if __name__ == "__main__":
    main()
