from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import click

from ._store import db_option, open_store

if TYPE_CHECKING:
    from crowdtell.collector import Project


@click.group("project")
def command() -> None:
    """Create projects, and show or change their settings.

    \b
    Example:
      crowdtell project create tweets
    """


def _split(ctx: click.Context, param: click.Parameter, value: str | None) -> list[str] | None:
    return None if value is None else [part.strip() for part in value.split(",") if part.strip()]


def settings_options(function: Callable[..., None]) -> Callable[..., None]:
    for option in (
        db_option,
        click.option(
            "--signed/--unsigned",
            default=None,
            help="Take only the ids that `project sign` signed.",
        ),
        click.option(
            "--origins",
            callback=_split,
            metavar="A,B",
            help="Take events only from pages of these sites, such as https://example.org.",
        ),
        click.option(
            "--variants",
            callback=_split,
            metavar="A,B",
            help="Split workers between interventions: hold, toggle, hover, none.",
        ),
        click.option("--url", help="Where workers reach the collector [http://127.0.0.1:8000]."),
    ):
        function = option(function)
    return function


@command.command()
@click.argument("name")
@settings_options
def create(name: str, db: str, **settings: Any) -> None:
    """Create a project, and print the markup to paste into its task page.

    \b
    Example:
      crowdtell project create tweets --url https://crowd.example.org
    """
    _describe(open_store(db, create=True).projects.create(name, **settings))


@command.command()
@click.argument("name")
@settings_options
def update(name: str, db: str, **settings: Any) -> None:
    """Change a project's settings. An empty list clears one.

    \b
    Example:
      crowdtell project update tweets --origins https://example.org
    """
    projects = open_store(db).projects
    _describe(projects.update(projects.named(name), **settings))


@command.command()
@click.argument("name")
@db_option
def show(name: str, db: str) -> None:
    """Print a project's markup and settings again.

    \b
    Example:
      crowdtell project show tweets
    """
    _describe(open_store(db).projects.named(name))


@command.command("list")
@db_option
def list_(db: str) -> None:
    """Print the projects' names.

    \b
    Example:
      crowdtell project list
    """
    for project in open_store(db).projects.all():
        click.echo(project.name)


def _describe(project: "Project") -> None:
    click.echo("Paste this into the <head> of your task page:\n")
    click.echo(
        f'<script src="{project.url}/crowdtell.js" data-project="{project.key}" defer></script>'
    )
