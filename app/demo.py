"""The whole loop: a simulated crowd sends events to a real collector, and is analyzed."""

import shlex
import sys
from collections.abc import Iterable
from contextlib import suppress
from http.client import HTTPConnection
from itertools import chain, count
from pathlib import Path
from urllib.parse import urlsplit

import click
import msgspec

from crowdtell.collector import Store
from crowdtell.estimators import analyze
from crowdtell.outputs.results import write_results
from crowdtell.schema import Batch, answers_table
from crowdtell.server import running
from crowdtell.simulator import simulate


def run_demo(out: Path, db: str, *, wait: bool) -> None:
    with Store(db, create=True) as store, running(db) as collector:
        project = store.projects.create(_free_name(store), url=collector.url)
        crowd = simulate("demo")
        click.echo(f"Sending {len(crowd.answers):,} simulated answers to a collector.")
        _send(crowd.batches(project.key), collector.url)

        result = analyze(answers_table(store.answers(project)))
        report = write_results(result, out, title="A simulated crowd")
        right = (result.labels["label"] == crowd.truth.loc[result.labels.index]).mean()
        click.echo(f"{right:.1%} of the labels match the simulation's truth.\n")
        click.echo(f"Report:    {report.resolve().as_uri()}")
        if not wait:
            return

        export = ["export", "--db", store.name, "--project", project.name, "--out", "answers.csv"]
        click.echo(f"Task page: {collector.url}/try/{project.key}?worker=you")
        click.echo(f"Export:    {shlex.join([sys.argv[0], *export])}\n\nCtrl-C stops the demo.")
        with suppress(KeyboardInterrupt):
            collector.process.wait()


def _free_name(store: Store) -> str:
    """A new project for each run, so that simulated answers never join real ones."""
    taken = {project.name for project in store.projects.all()}
    names = chain(["demo"], (f"demo-{number}" for number in count(2)))
    return next(name for name in names if name not in taken)


def _send(batches: Iterable[Batch], url: str) -> None:
    connection = HTTPConnection(urlsplit(url).netloc)
    for batch in batches:
        connection.request("POST", "/events", msgspec.json.encode(batch))
        reply = connection.getresponse()
        body = reply.read().decode()
        if reply.status >= 300:
            raise ConnectionError(f"The collector refused a batch: {body}")
    connection.close()
