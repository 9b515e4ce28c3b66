"""The whole loop: a simulated crowd sends events to a real collector, and is analyzed."""

import shlex
import signal
import sys
from contextlib import suppress
from itertools import chain, count
from pathlib import Path

import click

from crowdtell.collector import Store
from crowdtell.collector.web.admin import sign_in_link
from crowdtell.estimators import analyze
from crowdtell.outputs.results import write_results
from crowdtell.schema import answers_table
from crowdtell.server import running
from crowdtell.simulator import simulate

from .live import host_job, send, work


def run_demo(out: Path, db: str, *, wait: bool) -> None:
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # or the collector is left running
    with Store(db, create=True) as store, running(db) as collector:
        project = store.projects.create(_free_name(store, "demo"), url=collector.url)
        crowd = simulate("demo")
        click.echo(f"Sending {len(crowd.answers):,} simulated answers to a collector.")
        send(crowd.batches(project.key), collector.url)

        result = analyze(answers_table(store.answers(project)))
        report = write_results(result, out, title="A simulated crowd")
        right = (result.labels["label"] == crowd.truth.loc[result.labels.index]).mean()
        click.echo(f"{right:.1%} of the labels match the simulation's truth.\n")
        click.echo(f"Report:    {report.resolve().as_uri()}")
        if not wait:
            return

        export = ["export", "--db", store.name, "--project", project.name, "--out", "answers.csv"]
        live = host_job(store, _free_name(store, "demo-live"), collector.url, crowd)
        click.echo(f"Task page: {collector.url}/try/{project.key}?worker=you")
        click.echo(f"Export:    {shlex.join([sys.argv[0], *export])}")
        click.echo(f"Dashboard: {sign_in_link(store, collector.url)}")
        click.echo(f"\nThe same crowd now starts on a hosted job. Watch it under {live.name}.")
        # Ctrl-C also reaches the collector, which may be gone first.
        with suppress(KeyboardInterrupt, OSError):
            click.echo("Ctrl-C stops the demo.")
            work(live, crowd)
            collector.process.wait()


def _free_name(store: Store, name: str) -> str:
    """A new project for each run, so that simulated answers never join real ones."""
    taken = {project.name for project in store.projects.all()}
    names = chain([name], (f"{name}-{number}" for number in count(2)))
    return next(name for name in names if name not in taken)
