import json
import os
from functools import partial
from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource

from crowdtell.estimators.aggregators.methods import METHOD_HELP, method_name
from crowdtell.estimators.phrases import first
from crowdtell.outputs.names import REPLACED, SUMMARY
from crowdtell.schema import InputError

from ._options import FILE, FOLDER, TABLE, split_values
from ._reading import reading_options
from ._store import db_option, open_store

TOO_INACCURATE = 3  # the exit status; 1 is for bad input, and 2 for bad options
NOT_REPEATED = ("files", "dry_run")  # in the commands that a refusal prints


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
@click.option(
    "--scale",
    multiple=True,
    metavar="[QUESTION=]A,B,C",
    help="The points of a rating's scale, lowest first. May be repeated.",
)
@click.option(
    "--survey/--no-survey",
    default=None,
    help="Whether the respondents are what is measured. By default, where the data are clear.",
)
@click.option(
    "--rules", type=FILE, help="A TOML file of attention checks and preregistered exclusions."
)
@click.option(
    "--machine",
    multiple=True,
    metavar="NAME",
    help="A worker or a column that is a model; or :none, whatever their names. May be repeated.",
)
@click.option(
    "--epsilon",
    type=click.FloatRange(0, 1, max_open=True),
    help="How far a machine may fall short of a person and still replace them.  [default: 0.1]",
)
@click.option("--items", type=TABLE, metavar="FILE", help="By task: text, or feature_* columns.")
@click.option("--no-content", is_flag=True, help="Do not learn from the tasks' text.")
@click.option(
    "--predictions", type=TABLE, metavar="FILE", help="By task: your classifier's probabilities."
)
@click.option("--method", metavar="NAME", help=f"In place of the default model: {METHOD_HELP}")
@click.option("--xlsx", is_flag=True, help="Also write the tables as one Excel workbook.")
@click.option("--title", help="The report's heading.")
@click.option("--dry-run", is_flag=True, help="Only show how the files are understood.")
@click.option("--json", "as_json", is_flag=True, help="Print only the summary, as JSON.")
@click.option(
    "--fail-under",
    type=click.FloatRange(0, 1),
    metavar="SHARE",
    help=f"Exit with {TOO_INACCURATE} if expected or measured accuracy is lower, as with 0.9.",
)
@reading_options
@db_option
def command(
    files: tuple[Path, ...],
    project: str | None,
    previews: bool,
    out: Path,
    gold: tuple[Path, ...],
    history: tuple[Path, ...],
    opinion: tuple[str, ...],
    scale: tuple[str, ...],
    survey: bool | None,
    rules: Path | None,
    machine: tuple[str, ...],
    epsilon: float | None,
    items: Path | None,
    no_content: bool,
    predictions: Path | None,
    method: str | None,
    xlsx: bool,
    title: str | None,
    dry_run: bool,
    as_json: bool,
    fail_under: float | None,
    db: str,
    **reading: Any,
) -> None:
    """Find the right labels, and whom to trust, in a finished or running job.

    FILES are tables (CSV, TSV, xlsx, JSON Lines, Parquet) or exports of Mechanical Turk, Toloka,
    CrowdFlower/Appen, Label Studio, Prodigy, Argilla, doccano, Potato, Zooniverse, jsPsych,
    Gorilla or Qualtrics. Add Prolific's export to join workers to their submissions. A file that
    can be read in several ways is refused, with the command for each.

    \b
    Examples:
      crowdtell analyze answers.csv --out results
      crowdtell analyze survey.csv prolific_export.csv --gold gold.csv --xlsx
      crowdtell analyze votes.jsonl --unnest labels --worker :none --dry-run
      crowdtell analyze --project tweets --out results
    """
    if bool(files) == bool(project):
        raise click.UsageError("name either the files to analyze or a --project")

    # Arrow's own allocator holds on to freed text, which in a large job is a gigabyte.
    os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")

    import pandas as pd

    from crowdtell.estimators import analyze
    from crowdtell.estimators.preparation.kinds import kinds_of_scales
    from crowdtell.estimators.preparation.narrowing import narrow_types
    from crowdtell.estimators.readers import Options, read_dataset, read_gold, read_table
    from crowdtell.estimators.readers.formats import files_in
    from crowdtell.outputs.audit import audited_in
    from crowdtell.outputs.progress import Progress
    from crowdtell.outputs.results import write_results

    _refuse_to_overwrite(
        [*files_in(files), *gold, *history, *filter(None, [items, predictions])], out
    )
    scales = dict(map(_scale, scale))
    reading["kind"] = kinds_of_scales(scales) | reading["kind"]
    reading["machine"] = machine
    progress = Progress(steps=3)
    findings: list[str] = []
    with progress.step("Reading the answers"):
        options: dict[str, Any] = {
            "gold": read_gold(*gold, encoding=reading["encoding"]) if gold else None,
            "audited": audited_in(gold, reading["encoding"]),
            "history": pd.concat(map(read_table, history)) if history else None,
            "method": method and method_name(method),
            "opinion": "all" in opinion or list(opinion),
            "survey": survey,
            "group": reading["group"],
            "rules": rules,
            "machines": [name for name in machine if name != ":none"] if machine else None,
            "items": False if no_content else items and read_table(items, reading["encoding"]),
            "predictions": predictions and read_table(predictions, reading["encoding"]),
            "progress": progress.tell,
        } | ({} if epsilon is None else {"epsilon": epsilon})
        if project:
            from crowdtell.jobs.analysis import analyze_project, read_project

            store = open_store(db)
            stored = store.projects.named(project)
            dataset = read_project(store, stored, previews)
            analyze = partial(analyze_project, store, stored, kind=reading["kind"])
        else:
            dataset = read_dataset(files, Options(**reading), _arguments_besides(reading))
            narrow_types(dataset.answers)
    if dry_run:
        click.echo(_understood(dataset.answers, options["gold"], options["machines"], as_json))
        return
    if scales:
        options["scale"] = _by_question(scales, reading["kind"], dataset.answers)
    with progress.step(f"Analyzing {len(dataset.answers):,} answers"):
        result = analyze(answers=dataset.with_content(), **options)
    with progress.step("Writing the report"):
        title = title or project or first([file.name for file in files], 2)
        report = write_results(
            result,
            out,
            title=title,
            dataset=dataset,
            xlsx=xlsx,
            cleaned=bool(rules),
            tell=findings.append,
        )
    click.echo("\n\n".join([*findings, f"Report: {report}"]), err=as_json)
    if as_json:
        click.echo(json.dumps(json.loads((out / SUMMARY).read_bytes()), indent=2))
    if fail_under is not None and (shortfall := _shortfall(result.summary, fail_under)):
        click.echo(f"{shortfall}, and --fail-under is {fail_under:g}.", err=True)
        raise SystemExit(TOO_INACCURATE)


def _scale(text: str) -> tuple[str, list[str]]:
    """A question and its points. In `1=Never,2=Often` the signs belong to the points."""
    question, _, points = text.rpartition("=") if text.count("=") == 1 else ("", "", text)
    return question, [point.strip() for point in split_values(points) if point.strip()]


def _by_question(scales: dict[str, list[str]], kinds: dict[str, str], answers: Any) -> Any:
    """A scale without a question is for all that the user gave no other kind."""
    from crowdtell.estimators.kinds import KINDS

    if "question" not in answers:
        return next(iter(scales.values()))
    unordered = [name for name, kind in kinds.items() if kind in KINDS and not KINDS[kind].ordered]
    points = {name: scales.get(name, scales.get("")) for name in answers["question"].unique()}
    return {name: own for name, own in points.items() if own and name not in unordered}


def _arguments_besides(reading: dict[str, Any]) -> list[str]:
    """The options that are not about reading, as the user gave them, for a refusal's commands."""
    context, words = click.get_current_context(), []
    for option in context.command.params:
        name = str(option.name)
        given = context.get_parameter_source(name) == ParameterSource.COMMANDLINE
        if given and name not in (*reading, *NOT_REPEATED):
            value = context.params[name]
            for each in value if isinstance(value, tuple) else [value]:
                flag = (option.secondary_opts if each is False else option.opts)[0]
                words += [flag] if isinstance(each, bool) else [flag, str(each)]
    return words


def _understood(answers: Any, gold: Any, machines: list[str] | None, as_json: bool) -> str:
    from crowdtell.estimators.machines import find_machines
    from crowdtell.estimators.preparation import prepare
    from crowdtell.estimators.readers.preview import counts, preview

    prepared = prepare(answers, gold)
    machine = find_machines(prepared.answers, machines, prepared.notes)
    if as_json:
        return json.dumps(counts(prepared.answers, machine) | {"notes": prepared.notes}, indent=2)
    return "\n".join([*prepared.notes, "", *preview(prepared.answers, machine)]).strip()


def _shortfall(summary: dict[str, Any], least: float) -> str | None:
    figures = {
        "Expected": summary["expected_accuracy"],
        "Measured": (summary["measured_accuracy"] or {}).get("accuracy"),
    }
    known = {name: figure for name, figure in figures.items() if figure is not None}
    if not known:
        return "Accuracy is unknown"
    name = min(known, key=known.__getitem__)
    return f"{name} accuracy is {known[name]:.4f}" if known[name] < least else None


def _refuse_to_overwrite(inputs: list[Path], out: Path) -> None:
    written = [out / name for name in REPLACED]
    for path in inputs:
        if path.exists() and any(each.exists() and each.samefile(path) for each in written):
            raise InputError(
                f"the results would overwrite {path}; choose another folder with --out"
            )
