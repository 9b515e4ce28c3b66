import click

from ._store import db_option, open_store


@click.command("secret")
@db_option
def command(db: str) -> None:
    """Replace the admin secret, and print the new one.

    The old one stops working at once, and every browser is signed out.

    \b
    Example:
      crowdtell secret
    """
    click.echo(open_store(db).credentials.replace_secret())
