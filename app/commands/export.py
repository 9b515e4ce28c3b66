from pathlib import Path

import click

from crowdtell.schema import InputError

from ._store import db_option, open_store


@click.command("export")
@click.option("--project", "name", required=True, help="The project's name.")
@click.option(
    "--out",
    type=click.Path(dir_okay=False, path_type=Path),
    required=True,
    help="A .csv file for the answers, or a .jsonl file for the raw events.",
)
@db_option
def command(name: str, out: Path, db: str) -> None:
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
            written = f"{write_answers(store.answers(project), file):,} answers"
        else:
            written = f"{write_events(store.events(project), file):,} events"
    click.echo(f"Wrote {written} to {out}")
