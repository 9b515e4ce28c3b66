import click

from ._store import db_option, open_store


@click.command("backup")
@click.option(
    "--out",
    required=True,
    metavar="PATH_OR_URL",
    help="A new SQLite file, or an empty PostgreSQL database.",
)
@db_option
def command(out: str, db: str) -> None:
    """Copy the whole database, even while it is being served.

    The copy is a database like any other: give it as --db to use it or to copy it back.

    \b
    Example:
      crowdtell backup --out monday.db
    """
    from crowdtell.collector.store.backup import backup

    store = open_store(db)
    click.echo(f"Copied {store.name} to {backup(store, out)}")
