from pathlib import Path

import click

from crowdtell.estimators.phrases import count
from crowdtell.schema import InputError

from ._options import NEW_FILE
from ._store import db_option, open_store


@click.command("export")
@click.option("--project", "name", required=True, help="The project's name.")
@click.option(
    "--out",
    type=NEW_FILE,
    required=True,
    help="A .csv file for the answers, or a .jsonl file for the raw events.",
)
@click.option(
    "--previews", is_flag=True, help="Also write the answers given in previews and your own trials."
)
@db_option
def command(name: str, out: Path, previews: bool, db: str) -> None:
    """Write a project's answers, or its raw events, to a file.

    \b
    Examples:
      crowdtell export --project tweets --out answers.csv
      crowdtell export --project tweets --out events.jsonl
    """
    from crowdtell.collector.export import write_answers, write_events
    from crowdtell.outputs.atomic import replacing

    store = open_store(db)
    project = store.projects.named(name)
    if out.suffix.lower() not in (".csv", ".jsonl"):
        raise InputError("--out must end in .csv, for the answers, or .jsonl, for the raw events.")
    with replacing(out) as file:
        if out.suffix.lower() == ".csv":
            number, what = write_answers(store.answers(project, previews=previews), file), "answer"
        else:
            number, what = write_events(store.events(project), file), "event"
    click.echo(f"Wrote {count(number, what)} to {out}")
    if not number and any(store.answers(project, previews=True)):
        click.echo("All the answers so far were given in previews. Add --previews to write them.")
