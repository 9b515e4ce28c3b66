"""The whole loop: a simulated crowd sends events to a real collector, and is analyzed."""

import os
import shlex
import signal
import sys
from contextlib import suppress
from itertools import chain, count
from pathlib import Path

import click

from crowdtell.collector import Project, Store
from crowdtell.collector.web.admin import sign_in_link
from crowdtell.estimators import analyze
from crowdtell.outputs.results import write_results
from crowdtell.schema import answers_table
from crowdtell.server import Collector, running
from crowdtell.simulator import Simulation, simulate

from .live import host_job, send, work


def run_demo(out: Path, db: str, port: int, *, wait: bool) -> None:
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # or the collector is left running
    with Store(db, create=True) as store, running(db, port=port) as collector:
        project = store.projects.create(_free_name(store, "demo"), url=collector.url)
        crowd = simulate("demo")
        click.echo(f"Sending {len(crowd.answers):,} simulated answers to a collector.")
        send(crowd.batches(project.key), collector.url)

        result = analyze(answers_table(store.answers(project)))
        report = write_results(result, out, title="A simulated crowd")
        right = (result.labels["label"] == crowd.truth.loc[result.labels.index]).mean()
        click.echo(f"{right:.1%} of the labels match the simulation's truth.\n")
        click.echo(f"Report:    {report.resolve().as_uri()}")
        if wait:
            with sign_in_link(store, collector.url) as link:
                _go_live(store, collector, project, crowd, link)


def _go_live(
    store: Store, collector: Collector, project: Project, crowd: Simulation, link: str
) -> None:
    live = host_job(store, _free_name(store, "demo-live"), collector.url, crowd)
    export = _command(store, "export", "--project", project.name, "--out", "answers.csv")
    click.echo(f"Task page: {collector.url}/try/{project.key}?worker=you")
    click.echo(f"Export:    {export}")
    click.echo(f"Dashboard: {link}")
    click.echo(f"           The link signs you in. For a secret: {_command(store, 'secret')}")
    click.echo(f"\nThe same crowd now starts on a hosted job. Watch it under {live.name}.")
    # Ctrl-C also reaches the collector, which may be gone first.
    with suppress(KeyboardInterrupt, OSError):
        click.echo("Ctrl-C stops the demo.")
        work(live, crowd)
        collector.process.wait()


def _command(store: Store, *words: str) -> str:
    """With its program and database in full, so that it works in another terminal."""
    as_module = sys.argv[0].endswith("__main__.py")
    program = [sys.executable, "-m", "crowdtell"] if as_module else [os.path.abspath(sys.argv[0])]
    return shlex.join([*program, *words, "--db", store.name])


def _free_name(store: Store, name: str) -> str:
    """A new project for each run, so that simulated answers never join real ones."""
    taken = {project.name for project in store.projects.all()}
    names = chain([name], (f"{name}-{number}" for number in count(2)))
    return next(name for name in names if name not in taken)
