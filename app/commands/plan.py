from pathlib import Path
from typing import TYPE_CHECKING

import click

from crowdtell.schema import InputError
from crowdtell.schema.kinds import HOSTED_KINDS

from ._options import FOLDER, TABLE

if TYPE_CHECKING:
    import pandas as pd

    from crowdtell.planning.kinds import Planner

SHOWN = (1, 1.5, 2, 2.5, 3, 4, 5, 7)


@click.command("plan")
@click.argument("pilot", required=False, type=TABLE)
@click.option(
    "--kind",
    type=click.Choice(list(HOSTED_KINDS), case_sensitive=False),
    help="The kind of question. By default, that of the pilot or the preset.",
)
@click.option("--tasks", type=click.IntRange(1, 10**9), default=1000, show_default=True)
@click.option("--workers", type=click.IntRange(1, 10**9), help="How many will share the job.")
@click.option("--pay", type=click.FloatRange(1e-9, 1e9), help="The cost of one answer.")
@click.option(
    "--accuracy",
    type=click.FloatRange(0, 1, min_open=True, max_open=True),
    help="Also say what this accuracy costs, such as 0.95.",
)
@click.option(
    "--width",
    type=click.FloatRange(0, min_open=True),
    help="For ratings, what a 90% interval of this mean width costs, in points of the scale.",
)
@click.option("--preset", metavar="NAME_OR_TOML", help="The crowd, if there is no pilot [demo].")
@click.option("--seed", type=click.IntRange(min=0), default=0, show_default=True)
@click.option(
    "--out",
    type=FOLDER,
    default="plan",
    show_default=True,
    help="The folder for plan.svg and plan.csv.",
)
def command(
    pilot: Path | None,
    kind: str | None,
    tasks: int,
    workers: int | None,
    pay: float | None,
    accuracy: float | None,
    width: float | None,
    preset: str | None,
    seed: int,
    out: Path,
) -> None:
    """Plot a job's accuracy against its cost.

    PILOT is a file of answers from a small first run, which the planned job will resemble.

    \b
    Example:
      crowdtell plan pilot.csv --tasks 20000 --pay 0.04 --accuracy 0.95
    """
    if pilot and preset:
        raise InputError("Give a pilot or --preset, not both.")

    from crowdtell.outputs.figures import write_figure
    from crowdtell.outputs.tables import write_table
    from crowdtell.planning.curves import Size
    from crowdtell.planning.kinds import PLANNERS
    from crowdtell.planning.plot import plot_plan
    from crowdtell.simulator import load_scenario

    if pilot:
        answers = _read_pilot(pilot, kind)
        kind, crowd = str(answers["kind"].iloc[0]), f"a crowd like that of {pilot.name}"
    else:
        changes = {"kind": kind} if kind else {}
        scenario = load_scenario(preset or "demo", **changes)
        kind, crowd = scenario.kind, f"the simulated {preset or 'demo'} crowd"
    planner, size = PLANNERS[kind], Size(tasks, workers)
    goals = {"accuracy": accuracy, "width": width}
    goal = goals.pop(planner.option)
    if any(goals.values()):
        raise InputError(f"For the kind {kind!r}, set the goal with --{planner.option}.")
    if pilot:
        curves = planner.from_pilot(answers, size, seed)
    else:
        curves = planner.from_scenario(scenario, size, seed)

    title = f"{tasks:,} tasks with {crowd}" if planner.repeats_tasks else f"A job with {crowd}"
    click.echo(f"{title}. The kind is {kind!r}; --kind changes it.\n{planner.title}:\n")
    _print_table(curves, planner, tasks, pay)
    if goal:
        _print_costs(curves, planner, goal, tasks, pay)
    totals = curves.set_axis((curves.index * tasks).rename("answers"))
    write_table((curves if planner.repeats_tasks else totals).round(4), out / "plan.csv")
    write_figure(plot_plan(curves, tasks, pay, planner), title, out / "plan.svg")
    if pilot:
        click.echo(f"\nThis is a rough guide. {planner.assumption}")
    else:
        click.echo("\nYour crowd will differ: name a pilot to plan for it.")
    click.echo(f"Plot: {out / 'plan.svg'}")


def _read_pilot(path: Path, kind: str | None) -> "pd.DataFrame":
    from crowdtell.estimators import read_answers
    from crowdtell.estimators.machines import without_machines
    from crowdtell.estimators.preparation import prepare
    from crowdtell.simulator.fitting import main_question

    notes: list[str] = []
    people = without_machines(read_answers(path, kind=kind), notes)
    for note in notes:
        click.echo(note, err=True)
    return main_question(prepare(people).answers)


def _print_table(curves: "pd.DataFrame", planner: "Planner", tasks: int, pay: float | None) -> None:
    rows = curves[curves.index.isin(SHOWN)]
    table = rows.map(planner.style.format, na_action="ignore").fillna("")
    if pay:
        table.insert(0, "cost", [f"{each * tasks * pay:,.2f}" for each in rows.index])
    table.insert(0, "answers", [f"{each * tasks:,.0f}" for each in rows.index])
    if planner.repeats_tasks:
        table.insert(0, "answers per task", [f"{each:g}" for each in rows.index])
    click.echo(table.to_string(index=False, col_space=[len(name) + 2 for name in table.columns]))


def _print_costs(
    curves: "pd.DataFrame", planner: "Planner", goal: float, tasks: int, pay: float | None
) -> None:
    click.echo(f"\nTo reach {planner.style.format(goal).replace('.0%', '%')}:")
    for name, curve in curves.items():
        enough = curve.index[planner.meets(curve, goal)]
        needs = f"not reached with {curves.index[-1] * tasks:,.0f} answers"
        if len(enough):
            answers = enough[0] * tasks
            needs = f"{answers:,.0f} answers" + (f", costing {answers * pay:,.2f}" if pay else "")
        click.echo(f"  {name}: {needs}")
