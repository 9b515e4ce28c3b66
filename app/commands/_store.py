"""What the commands that touch the store share."""

from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from crowdtell.collector import Store

db_option = click.option(
    "--db",
    default="crowdtell.db",
    envvar="CROWDTELL_DB",
    show_default=True,
    show_envvar=True,
    metavar="PATH_OR_URL",
    help="A SQLite file or a postgresql:// URL.",
)


def open_store(db: str, *, create: bool = False) -> "Store":
    """A store that closes when the command ends."""
    from crowdtell.collector import Store

    return click.get_current_context().with_resource(Store(db, create=create))
