import os
from functools import partial
from pathlib import Path
from typing import Any

import click

from crowdtell.estimators.aggregators.methods import METHOD_HELP, method_name
from crowdtell.estimators.phrases import first
from crowdtell.schema import InputError

from ._options import FOLDER, TABLE
from ._store import db_option, open_store


def _kinds(_: click.Context, __: click.Parameter, given: tuple[str, ...]) -> Any:
    kinds = {question: kind for question, _, kind in (text.rpartition("=") for text in given)}
    return kinds[""] if list(kinds) == [""] else kinds


@click.command("analyze", short_help="Find the right labels, and whom to trust.")
@click.argument("files", nargs=-1, type=TABLE)
@click.option("--project", metavar="NAME", help="Analyze a project in the store, and not files.")
@click.option("--previews", is_flag=True, help="With a project, count your own trials too.")
@click.option(
    "--out",
    default="results",
    show_default=True,
    type=FOLDER,
    help="The folder for the report and the tables.",
)
@click.option(
    "--gold",
    multiple=True,
    type=TABLE,
    metavar="FILE",
    help="Known labels: a task and a label a row. May be repeated.",
)
@click.option(
    "--history",
    multiple=True,
    type=TABLE,
    metavar="FILE",
    help="workers.csv from an earlier batch.",
)
@click.option(
    "--opinion",
    multiple=True,
    metavar="QUESTION",
    help="A question with no wrong answer, or 'all'. May be repeated.",
)
@click.option("--method", metavar="NAME", help=f"In place of the default model: {METHOD_HELP}")
@click.option("--xlsx", is_flag=True, help="Also write the tables as one Excel workbook.")
@click.option("--title", help="The report's heading.")
@click.option("--task", metavar="COLUMN", help="The column that names the task.")
@click.option("--worker", metavar="COLUMN", help="The column that names the worker.")
@click.option(
    "--label",
    multiple=True,
    metavar="COLUMN",
    help="A column of answers. May be repeated, and * matches any text.",
)
@click.option("--question", metavar="COLUMN", help="The column that names the question.")
@click.option("--seconds", metavar="COLUMN", help="The column with the time that an answer took.")
@click.option("--gold-column", metavar="COLUMN", help="A column of known labels.")
@click.option(
    "--kind",
    multiple=True,
    callback=_kinds,
    metavar="[QUESTION=]KIND",
    help="single, multi, rating or text, where the guess is wrong.",
)
@click.option("--missing", metavar="TEXT", help="A label, such as NA, that stands for no answer.")
@click.option("--wide", is_flag=True, help="The table has a column for each worker.")
@click.option(
    "--sheet",
    multiple=True,
    metavar="NAME",
    help="Of a workbook. May be repeated, and * matches any text.",
)
@click.option("--encoding", metavar="NAME", help="Of files that are not UTF-8, such as cp1252.")
@db_option
def command(
    files: tuple[Path, ...],
    project: str | None,
    previews: bool,
    out: Path,
    gold: tuple[Path, ...],
    history: tuple[Path, ...],
    opinion: tuple[str, ...],
    method: str | None,
    xlsx: bool,
    title: str | None,
    db: str,
    **reading: Any,
) -> None:
    """Find the right labels, and whom to trust, in a finished or running job.

    FILES are tables (CSV, TSV, xlsx, JSON Lines, Parquet) or exports of Mechanical Turk, Toloka,
    CrowdFlower/Appen, Label Studio, Zooniverse, jsPsych or Qualtrics. Add Prolific's export to
    join workers to their submissions. Columns are found by their usual names.

    \b
    Examples:
      crowdtell analyze answers.csv --out results
      crowdtell analyze survey.csv prolific_export.csv --gold gold.csv --xlsx
      crowdtell analyze --project tweets --out results
    """
    if bool(files) == bool(project):
        raise click.UsageError("name either the files to analyze or a --project")

    # Arrow's own allocator holds on to freed text, which in a large job is a gigabyte.
    os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")

    import pandas as pd

    from crowdtell.estimators import analyze
    from crowdtell.estimators.preparation.values.shrink import shrink
    from crowdtell.estimators.readers import Options, read_dataset, read_gold, read_table
    from crowdtell.outputs.progress import Progress
    from crowdtell.outputs.results import write_results

    _refuse_to_overwrite([*files, *gold, *history], out)
    progress = Progress(steps=3)
    findings: list[str] = []
    with progress.step("Reading the answers"):
        options: dict[str, Any] = {
            "gold": read_gold(*gold, encoding=reading["encoding"]) if gold else None,
            "history": pd.concat(map(read_table, history)) if history else None,
            "method": method and method_name(method),
            "opinion": "all" in opinion or list(opinion),
        }
        if project:
            from crowdtell.jobs.analysis import analyze_project, read_project

            store = open_store(db)
            stored = store.projects.named(project)
            dataset = read_project(store, stored, previews)
            analyze = partial(analyze_project, store, stored)
        else:
            dataset = read_dataset(files, Options(**reading))
            shrink(dataset.answers)
    with progress.step(f"Weighing {len(dataset.answers):,} answers"):
        result = analyze(answers=dataset.answers, **options)
    with progress.step("Writing the report"):
        title = title or project or first([file.name for file in files], 2)
        report = write_results(
            result, out, title=title, dataset=dataset, xlsx=xlsx, tell=findings.append
        )
    click.echo("\n\n".join([*findings, f"Report: {report}"]))


def _refuse_to_overwrite(inputs: list[Path], out: Path) -> None:
    from crowdtell.outputs.results import ALWAYS_WRITTEN, WORKBOOK

    written = [out / name for name in (*ALWAYS_WRITTEN, WORKBOOK)]
    for path in inputs:
        if path.exists() and any(each.exists() and each.samefile(path) for each in written):
            raise InputError(
                f"the results would overwrite {path}; choose another folder with --out"
            )
