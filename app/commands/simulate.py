import json
import tomllib
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from crowdtell.schema import InputError

from ._options import COUNT, FILE, FOLDER
from ._reading import read_people
from ._store import db_option, open_store

if TYPE_CHECKING:
    from crowdtell.simulator import Simulation
    from crowdtell.simulator.browser import Played

FILES = ("answers.csv", "truth.csv", "workers.csv", "items.csv", "events.jsonl")


@click.command("simulate")
@click.option(
    "--preset",
    metavar="NAME_OR_TOML",
    help="demo (the default), ratings, pairs, transcripts, survey, paper, paper-baseline, "
    "films, emotions, or a TOML file.",
)
@click.option("--like", type=FILE, help="A pilot's answers to resemble, in place of a preset.")
@click.option("--seed", type=click.IntRange(min=0), default=0, show_default=True)
@click.option("--out", type=FOLDER, required=True)
@click.option("--tasks", type=COUNT)
@click.option("--workers", type=COUNT)
@click.option("--answers-per-task", type=COUNT)
@click.option("--set", "settings", multiple=True, metavar="KEY=VALUE", help="Any other setting.")
@click.option("--events", is_flag=True, help="Also write events.jsonl, for `crowdtell import`.")
@click.option(
    "--browser",
    "url",
    metavar="[URL]",
    is_flag=False,
    flag_value="",
    help="Play the crowd through this task page; with no URL, through a hosted page of its own.",
)
@click.option("--project", help="Fail unless this project recorded what the browser played.")
@db_option
@click.option("--at-once", type=COUNT, default=4, show_default=True, help="Workers in the browser.")
@click.option("--until-done", is_flag=True, help="Work on until the page has no more tasks.")
@click.option("--real-time", is_flag=True, help="Wait out the times; do not skip the page's clock.")
@click.option("--headed", is_flag=True, help="Show the browser.")
@click.option("--patience", type=COUNT, default=40, show_default=True, help="Seconds for a page.")
@click.option("--submit", metavar="CSS", help="The submit button, if it is not the form's own.")
@click.option(
    "--proceed",
    metavar="CSS",
    default="[data-ct-continue]",
    help="What to click on a screen with no task, such as instructions.",
)
def command(
    preset: str | None,
    like: Path | None,
    seed: int,
    out: Path,
    settings: tuple[str, ...],
    events: bool,
    url: str | None,
    project: str | None,
    db: str,
    **options: Any,
) -> None:
    """Simulate a crowd whose truth is known.

    Writes answers.csv, truth.csv, workers.csv and items.csv.

    \b
    Examples:
      crowdtell simulate --preset paper --seed 1 --out crowd
      crowdtell simulate --tasks 1000 --set 'mix={careful=7, spammer=3}' --out crowd
      crowdtell simulate --tasks 10 --workers 5 --answers-per-task 2 --out played \\
          --browser http://localhost:5000/task --project trial
    """
    from crowdtell.simulator import fit_scenario, simulate

    if preset and like:
        raise InputError("give --preset or --like, not both")
    if project and not url:
        raise InputError("--project checks what a page recorded, so it needs --browser URL")
    if events and url is not None:
        raise InputError("in a browser the page sends the events: `crowdtell export` writes them")
    _refuse_to_overwrite(out)
    sizes = {name: options.pop(name) for name in ("tasks", "workers", "answers_per_task")}
    changes = _parse_settings(settings) | {name: size for name, size in sizes.items() if size}
    if like:
        from crowdtell.estimators.preparation import prepare

        crowd = simulate(fit_scenario(prepare(read_people(like)).answers), seed, **changes)
    else:
        crowd = simulate(preset or "demo", seed, **changes)

    if url is None:
        _write(crowd, crowd, out, events)
    else:
        _play(crowd, url, project, db, out, options)


def _refuse_to_overwrite(out: Path) -> None:
    """Real answers go by the same names, so only an earlier simulation may be overwritten."""
    workers = out / "workers.csv"
    if workers.exists() and b"worker,persona," in workers.read_bytes()[:20]:
        return
    if found := [name for name in FILES if (out / name).exists()]:
        raise InputError(
            f"{out} holds {found[0]}, which is not from a simulation: use another --out"
        )


def _parse_settings(settings: tuple[str, ...]) -> dict[str, Any]:
    """Each is a line of TOML, except that a word or a list of names needs no quotes."""
    lines = []
    for setting in settings:
        key, _, value = (part.strip() for part in setting.partition("="))
        if key in ("labels", "mix") and not value.startswith(("[", "{")):
            value = json.dumps([name.strip() for name in value.split(",")], ensure_ascii=False)
        lines.append(f'{key}="{value.lower()}"' if value.isalpha() else f"{key}={value}")
    try:
        changes = tomllib.loads("\n".join(lines))
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"--set takes KEY=VALUE in TOML, as in pace=2: {error}") from error
    if misplaced := changes.keys() & {"seed", "preset"}:
        raise InputError(f"use --{misplaced.pop()} in place of --set")
    return changes


def _write(crowd: "Simulation", result: "Simulation | Played", out: Path, events: bool) -> None:
    from crowdtell.outputs.atomic import replacing
    from crowdtell.outputs.tables import write_table

    given = result.answers["worker"].value_counts().reindex(crowd.worker_ids, fill_value=0)
    write_table(crowd.workers.assign(answers=given), out / "workers.csv")
    write_table(result.answers, out / "answers.csv")
    write_table(result.truth, out / "truth.csv")
    write_table(crowd.tasks["text"], out / "items.csv")
    if events:
        from crowdtell.collector.export import write_events

        with replacing(out / "events.jsonl") as file:
            write_events(crowd.batches(), file)
    click.echo(f"Wrote {given.sum():,} simulated answers by {(given > 0).sum():,} workers to {out}")


def _play(
    crowd: "Simulation", url: str, project: str | None, db: str, out: Path, options: dict[str, Any]
) -> None:
    from rich.console import Console
    from rich.progress import Progress

    from crowdtell.outputs.tables import write_table
    from crowdtell.rehearsal import hosted_job
    from crowdtell.schema import answers_table
    from crowdtell.simulator.browser import play

    if not url:
        url, project, db = click.get_current_context().with_resource(hosted_job(crowd))
    if project:
        store = open_store(db)
        recording = store.projects.named(project)
        if not set(crowd.worker_ids).isdisjoint(row.worker for row in store.answers(recording)):
            raise InputError(f"{project} has answers from these workers already: use a new project")
    with Progress(console=Console(stderr=True), transient=True) as progress:
        bar = progress.add_task("Playing", total=len(crowd.answers))
        played = play(url, crowd, on_answer=lambda: progress.advance(bar), **options)
    _write(crowd, played, out, events=False)

    if project:
        # A real clock also counts the time that the browser takes over each step.
        tolerance = 2 if options["real_time"] else 0.05
        differences = played.differences(answers_table(store.answers(recording)), tolerance)
        write_table(differences, out / "differences.csv")
        if len(differences):
            raise InputError(
                f"{len(differences):,} recorded values differ from those played: "
                f"see {out / 'differences.csv'}"
            )
        click.echo("The collector recorded every answer as it was played.")
