import click

from ._store import db_option, open_store


@click.command("erase")
@click.option("--worker", required=True, help="The worker's id, in its exact spelling.")
@click.option("--project", "name", help="One project to erase them from, instead of all.")
@db_option
def command(worker: str, name: str | None, db: str) -> None:
    """Remove a worker from the database for good.

    Whatever arrives under their id later is discarded. Earlier exports and backups still hold them.

    \b
    Example:
      crowdtell erase --worker 5f3a9c
    """
    store = open_store(db)
    events = store.erase(worker, [store.projects.named(name)] if name else store.projects.all())
    found = (
        f"Erased {events:,} events." if events else "No events have this id: check its spelling."
    )
    click.echo(f"{found} Whatever arrives under {worker!r} from now on is discarded.")
