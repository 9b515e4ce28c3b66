from pathlib import Path
from typing import TYPE_CHECKING, Any, TextIO

import click

from crowdtell.schema import InputError
from crowdtell.schema.cells import csv_lines
from crowdtell.schema.kinds import HOSTED_KINDS

from ._options import COUNT, FILE, several, together
from ._store import db_option, open_store

if TYPE_CHECKING:
    from crowdtell.collector import Project, Store


@click.group("project")
def command() -> None:
    """Create projects, and show or change their settings.

    \b
    Example:
      crowdtell project create tweets
    """


settings_options = together(
    click.option("--url", help="Where workers reach the collector [http://127.0.0.1:8000]."),
    several("--variants", metavar="NAME", help="Split workers between: hold, toggle, hover, none."),
    several(
        "--origins",
        metavar="URL",
        help="Take events only from pages of these sites, such as https://example.org.",
    ),
    click.option(
        "--signed/--unsigned", default=None, help="Take only the ids that `project sign` signed."
    ),
    several(
        "--opinion",
        "opinions",
        metavar="QUESTION",
        help="Questions with no wrong answer, or 'all'. They judge no one.",
    ),
    db_option,
)
layout_options = together(
    *(
        click.option(f"--{role}-column", metavar="NAME", help=f"The items' column of {what}.")
        for role, what in (
            ("task", "ids"),
            ("text", "texts"),
            ("image", "images"),
            ("audio", "recordings"),
            ("left", "one side of each pair"),
            ("right", "the other side"),
            ("gold", "known answers"),
        )
    ),
    click.option("--sheet", metavar="NAME", help="The sheet of items; * matches any text."),
    click.option("--encoding", metavar="NAME", help="Of items that are not UTF-8, such as cp1252."),
)
SETTINGS = ("url", "variants", "origins", "signed", "opinions")


@command.command()
@click.argument("name")
@click.option("--items", type=FILE, help="Host these: a table of texts, images or audio.")
@several("--labels", metavar="LABEL", help="The answers to choose from.")
@click.option("--kind", metavar="KIND", help=f"Of the question: {', '.join(HOSTED_KINDS)}.")
@several("--range", kind=click.FLOAT, metavar="N", help="Rate with a number, such as 0,100.")
@click.option("--prompt", help="The question that workers are asked.")
@click.option("--answers-per-task", type=COUNT, help="Workers for each item [3].")
@click.option("--budget", type=COUNT, help="Answers to spend, where they help most.")
@click.option("--config", type=FILE, help="A job.toml, for everything else about a hosted job.")
@click.option("--replace", is_flag=True, help="Redo a job that has no answers, under its old link.")
@layout_options
@settings_options
def create(name: str, config: Path | None, replace: bool, db: str, **options: Any) -> None:
    """Create a project: print the markup for your task page, or host the task and print its link.

    \b
    Examples:
      crowdtell project create tweets --url https://crowd.example.org
      crowdtell project create tweets --items items.csv --labels yes,no
      crowdtell project create essays --items items.csv --kind rating --range 0,100
      crowdtell project create slogans --items items.csv --kind pair --budget 500
      crowdtell project create tweets --config job.toml
    """
    settings = {setting: options.pop(setting) for setting in SETTINGS}
    if config or any(value is not None for value in options.values()):
        from crowdtell.jobs.changes import create_job
        from crowdtell.jobs.definition import define_job

        job, items = define_job(config, click.echo, **options)
        store = open_store(db, create=True)
        project = create_job(store, name, job, items, replace, **settings)
    else:
        store = open_store(db, create=True)
        project = store.projects.create(name, **settings)
    _describe(store, project)


@command.command()
@click.argument("name")
@click.option("--items", type=FILE, help="Add the items of this table that a hosted job lacks.")
@layout_options
@settings_options
def update(name: str, items: Path | None, db: str, **options: Any) -> None:
    """Change a project's settings, or add items. An empty list clears a setting.

    \b
    Examples:
      crowdtell project update tweets --origins https://example.org
      crowdtell project update tweets --items more.csv
    """
    from crowdtell.collector.hosted.pool import Pool
    from crowdtell.collector.oversight.fits import revise
    from crowdtell.jobs.settings import check_opinions

    store, settings = open_store(db), {setting: options.pop(setting) for setting in SETTINGS}
    project = store.projects.named(name)
    with store.read() as connection:
        if pool := Pool.of(connection, project.id):
            check_opinions(pool.job, settings["opinions"])
    if items:
        from crowdtell.jobs.changes import extend_job
        from crowdtell.jobs.items import Layout

        extend_job(store, project, items, Layout(**options), click.echo)
    project = store.projects.update(project, **settings)
    with store.write() as connection:
        revise(connection, project.id, cancel=True)
    _describe(store, project)


@command.command()
@click.argument("name")
@click.option("--secret", is_flag=True, help="Print only the key that signs worker ids.")
@db_option
def show(name: str, secret: bool, db: str) -> None:
    """Print a project's markup and settings again.

    \b
    Example:
      crowdtell project show tweets
    """
    store = open_store(db)
    project = store.projects.named(name)
    if secret:
        click.echo(project.secret)
    else:
        _describe(store, project)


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


@command.command()
@click.argument("name")
@click.argument("workers", nargs=-1)
@click.option(
    "--ids", type=click.File(encoding="utf-8-sig"), help="A file with an id on each line."
)
@click.option("--page", metavar="URL", help="Your own task page, to print each one's link.")
@db_option
def sign(
    name: str, workers: tuple[str, ...], ids: TextIO | None, page: str | None, db: str
) -> None:
    """Print workers' signatures as CSV, for a project that takes only signed ids.

    A hosted job's links are printed too.

    \b
    Example:
      crowdtell project sign tweets w1 w2 --page https://example.org/task
    """
    from crowdtell.collector.hosted.pool import Pool
    from crowdtell.collector.pages import workers_link

    store = open_store(db)
    project = store.projects.named(name)
    with store.read() as connection:
        hosted = Pool.of(connection, project.id)
    try:
        names = [name for line in (*workers, *(ids or ())) if (name := line.strip())]
    except UnicodeDecodeError as error:
        raise InputError("--ids must be a UTF-8 text file with an id on each line.") from error
    if not names:
        raise InputError("Name the workers to sign, or give a file of them with --ids.")
    columns = {"worker": names}
    if not page:
        columns["signature"] = [project.sign(worker) for worker in names]
    if page or hosted:
        columns["link"] = [project.link(page or workers_link(project), worker) for worker in names]
    click.echo(csv_lines([tuple(columns), *zip(*columns.values(), strict=True)]), nl=False)


@command.command()
@click.argument("name")
@db_option
def payments(name: str, db: str) -> None:
    """Print each worker's count of tasks in a hosted job, and their completion code, as CSV.

    \b
    Example:
      crowdtell project payments tweets > payments.csv
    """
    from crowdtell.collector.hosted.pool import Pool
    from crowdtell.jobs.payments import payments_csv

    store = open_store(db)
    project = store.projects.named(name)
    with store.read() as connection:
        if not (pool := Pool.of(connection, project.id)):
            raise InputError(f"{name!r} hosts no tasks; `analyze` counts its workers' answers.")
        click.echo(payments_csv(pool, project), nl=False)


@command.command()
@click.argument("name")
@click.option("--yes", is_flag=True, help="Do not ask first.")
@db_option
def delete(name: str, yes: bool, db: str) -> None:
    """Remove a project for good, with its events, items and record of who is to be paid.

    \b
    Example:
      crowdtell project delete tweets
    """
    from crowdtell.collector.store.erase import delete_project

    store = open_store(db)
    project = store.projects.named(name)
    if not yes:
        answers = sum(1 for _ in store.answers(project))
        click.confirm(f"Delete {name!r} for good? Answers in it: {answers:,}.", abort=True)
    delete_project(store, project)
    click.echo(f"Deleted {name!r}. Earlier exports and backups still hold its data.")


def _describe(store: "Store", project: "Project") -> None:
    from crowdtell.jobs.description import describe_project

    click.echo(describe_project(store, project))
