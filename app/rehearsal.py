"""A temporary hosted job for a simulated crowd to work through."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from crowdtell.collector import Store
from crowdtell.collector.hosted.setup import host
from crowdtell.collector.pages import workers_link
from crowdtell.jobs.definition import define_job
from crowdtell.outputs.tables import write_table
from crowdtell.server import running
from crowdtell.simulator import Simulation
from crowdtell.simulator.kinds import kind_of

PROJECT = "rehearsal"


@contextmanager
def hosted_job(crowd: Simulation, **settings: Any) -> Iterator[tuple[str, str, str]]:
    """The workers' link, the project's name and its database. `settings` are a job's own."""
    scenario = crowd.scenario
    with TemporaryDirectory() as folder:
        db, file = Path(folder, "crowdtell.db"), Path(folder, "items.csv")
        write_table(crowd.tasks["text"], file)
        job, items = define_job(
            None,
            items=file,
            kind=scenario.kind,
            answers_per_task=scenario.answers_per_task,
            **kind_of(scenario).hosted_settings(),
            **settings,
        )
        with Store(db, create=True) as store, running(db) as collector:
            fill = partial(host, job=job, given=items)
            variants = [scenario.variant]
            project = store.projects.create(PROJECT, fill, url=collector.url, variants=variants)
            yield workers_link(project), PROJECT, str(db)
