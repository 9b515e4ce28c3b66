import click

from ._options import COUNT
from ._store import db_option, open_store


@click.command("serve")
@click.option("--port", type=click.IntRange(0, 65535), default=8000, show_default=True)
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option("--rate", type=COUNT, help="Requests a second that one address may send [1000].")
@db_option
def command(port: int, host: str, rate: int | None, db: str) -> None:
    """Receive events, and serve hosted tasks and the dashboard.

    \b
    Example:
      crowdtell serve --port 8000
    """
    from crowdtell.collector.intake.limits import DEFAULT_RATE
    from crowdtell.collector.server import serve
    from crowdtell.jobs.description import describe_served
    from crowdtell.server import full_app

    store = open_store(db, create=True)

    def announce(url: str) -> None:
        if secret := store.credentials.first_secret():
            click.echo(f"Admin secret: {secret}\nKeep it safe: it is shown only this once.")
        click.echo(f"Listening on {url} and storing in {store.name}\nDashboard: {url}/admin/")
        click.echo(describe_served(store, url))

    with full_app(store, rate=rate or DEFAULT_RATE) as app:
        serve(app, host, port, announce)
