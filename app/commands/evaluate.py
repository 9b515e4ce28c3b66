from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from crowdtell.estimators.aggregators.methods import METHOD_HELP
from crowdtell.schema import InputError

from ._options import COUNT, FILE, FOLDER, several, together
from ._reading import read_people

if TYPE_CHECKING:
    from crowdtell.experiments.results import Results


running = together(
    click.argument("files", nargs=-1, type=FILE),
    click.option(
        "--out",
        type=FOLDER,
        help="A folder for the scores as CSV and the plot as SVG.",
    ),
    click.option("--seeds", type=COUNT, default=5, show_default=True, help="Times to repeat."),
    click.option("--jobs", type=COUNT, help="Fits at once.  [default: one a core]"),
    click.option("--dask", metavar="ADDRESS", help="Fit on the Dask cluster of this scheduler."),
)
comparing = together(
    running,
    click.option("--truth", type=FILE, help="The true labels of the tasks in FILES."),
    click.option("--question", help="The question to score, where FILES hold several."),
    click.option(
        "--preset", metavar="NAME_OR_TOML", help="A crowd to simulate, in place of FILES."
    ),
    several("--method", "methods", metavar="NAME", help=f"default (as analyze), {METHOD_HELP}."),
    several(
        "--threshold",
        "thresholds",
        kind=click.FloatRange(0, 1),
        metavar="P",
        help="Where RAkEL assigns a label.  [default: 0,0.2,0.5,0.8]",
    ),
    click.option(
        "--metric",
        type=click.Choice(["accuracy", "micro_f1", "macro_f1"], case_sensitive=False),
        default="accuracy",
        show_default=True,
        help="The score of the curves and plots. The CSV files hold all.",
    ),
)


@click.group("evaluate")
def command() -> None:
    """Compare methods where the truth is known.

    \b
    Examples:
      crowdtell evaluate methods answers.csv --truth truth.csv
      crowdtell evaluate rakel --out results
    """


@command.command()
@comparing
def methods(**options: Any) -> None:
    """Score each method on all the answers.

    Files are scored once, as nothing in them depends on a seed.

    \b
    Examples:
      crowdtell evaluate methods answers.csv --truth truth.csv
      crowdtell evaluate methods --preset emotions --method default,rakel-glad
    """
    if options["files"]:
        options["seeds"] = 1
    _compare({"methods": lambda comparison: comparison.as_collected()}, **options)


@command.command()
@comparing
@several(
    "--answers-per-task",
    "levels",
    kind=COUNT,
    metavar="N",
    help="[default: from 1 to what most tasks have]",
)
def answers(levels: list[int] | None, **options: Any) -> None:
    """Accuracy against answers per task.

    \b
    Example:
      crowdtell evaluate answers answers.csv --truth truth.csv --out results
    """
    _compare({"answers": lambda comparison: comparison.by_answers(levels)}, **options)


@command.command()
@comparing
@several(
    "--spammers",
    "levels",
    kind=click.IntRange(0, 1000),
    metavar="N",
    help="[default: 0,1,2,3,5,10]",
)
@click.option(
    "--answers-per-task", "kept", type=COUNT, default=7, show_default=True, help="Before the spam."
)
def spammers(levels: list[int] | None, kept: int, **options: Any) -> None:
    """Accuracy as spammers are added, who give every task one random label.

    \b
    Example:
      crowdtell evaluate spammers --preset films --spammers 0,5,10 --out results
    """
    _compare({"spammers": lambda comparison: comparison.by_spammers(levels, kept)}, **options)


@command.command()
@comparing
def rakel(**options: Any) -> None:
    """Both experiments of the RAkEL paper, by default on simulated films.

    \b
    Example:
      crowdtell evaluate rakel --preset emotions --out results
    """
    experiments = {
        "answers": lambda comparison: comparison.by_answers(),
        "spammers": lambda comparison: comparison.by_spammers(),
    }
    _compare(experiments, usual_preset="films", **options)


@command.command()
@running
@click.option("--gold", type=FILE, help="Judge workers by these labels, not by the majority.")
@several(
    "--alpha",
    "alphas",
    kind=click.FloatRange(0, 100, min_open=True, max_open=True),
    metavar="PERCENT",
    help="The share of workers counted as low quality.  [default: 5,10,15]",
)
@click.option(
    "--min-tasks", type=COUNT, default=100, show_default=True, help="For a worker to count."
)
def intervention(
    files: tuple[Path, ...],
    out: Path | None,
    seeds: int,
    gold: Path | None,
    alphas: list[float] | None,
    min_tasks: int,
    **where: Any,
) -> None:
    """The table of the task-intervention paper, by default on its simulated crowds.

    \b
    Example:
      crowdtell evaluate intervention --seeds 5 --out results
    """
    from crowdtell.estimators.readers import read_gold
    from crowdtell.experiments.intervention import ALPHAS, PUBLISHED, intervention_scores
    from crowdtell.experiments.parallel import Runner
    from crowdtell.experiments.results import Results

    if gold and not files:
        raise InputError("--gold needs the FILES of answers that it belongs to")
    given = read_people(*files) if files else None
    known = read_gold(gold) if gold else None
    fits = [
        ({"seed": seed}, partial(intervention_scores, seed, given, known, [alpha], min_tasks))
        for seed in range(seeds)
        for alpha in sorted(set(alphas or ALPHAS))
    ]
    scores = Runner(**where).run(fits, len(fits))
    source, published = _source(files, "paper and paper-baseline"), None if files else PUBLISHED
    _show(Results("intervention", scores, source, published=published), out)


def _compare(
    experiments: dict[str, Callable],
    files: tuple[Path, ...],
    out: Path | None,
    seeds: int,
    truth: Path | None,
    question: str | None,
    preset: str | None,
    methods: list[str] | None,
    thresholds: list[float] | None,
    metric: str,
    usual_preset: str = "demo",
    **where: Any,
) -> None:
    from crowdtell.experiments.comparison import THRESHOLDS, Comparison
    from crowdtell.experiments.crowds import read_crowd, simulated_crowd
    from crowdtell.experiments.parallel import Runner
    from crowdtell.experiments.results import Results

    if files and preset:
        raise InputError("give FILES or --preset, not both")
    if (truth or question) and not files:
        raise InputError("--truth and --question need the FILES of answers that they belong to")
    preset = preset or usual_preset
    real = read_crowd(files, truth, question) if files else None
    for note in real.notes if real else ():
        click.echo(note, err=True)
    comparison = Comparison(
        lambda seed: real or simulated_crowd(preset, seed),
        seeds,
        methods or (),
        thresholds or THRESHOLDS,
        Runner(**where),
    )
    source = _source(files, preset) + (f", {len(real.truth):,} tasks scored" if real else "")
    for name, experiment in experiments.items():
        _show(Results(name, experiment(comparison), source, metric), out)


def _source(files: tuple[Path, ...], preset: str) -> str:
    return ", ".join(file.name for file in files) or f"Simulated ({preset})"


def _show(results: "Results", out: Path | None) -> None:
    click.echo(results.table())
    if out:
        results.write(out)
        name = results.name
        click.echo(f"Wrote {name}.csv, {name}-seeds.csv and {name}.svg to {out}\n")
