from pathlib import Path

import click

from ._options import FILE
from ._store import db_option, open_store


@click.command("import")
@click.argument("file", type=FILE)
@click.option("--project", "name", required=True, help="The project, created if it is missing.")
@db_option
def command(file: Path, name: str, db: str) -> None:
    """Add the raw events that `export` wrote to a project.

    Events it already has, and those of workers erased from it, are skipped.

    \b
    Example:
      crowdtell import events.jsonl --project tweets
    """
    from crowdtell.collector.export import read_events

    total = sum(len(batch.events) for batch in read_events(file))  # a bad line changes nothing
    store = open_store(db, create=True)
    known = {project.name: project for project in store.projects.all()}
    added = store.add(known.get(name) or store.projects.create(name), read_events(file))
    click.echo(f"Added {added:,} events to {name}, and skipped {total - added:,}.")
