from pathlib import Path
from typing import TYPE_CHECKING

import click

from crowdtell.schema import InputError

from ._options import FOLDER, TABLE
from ._reading import read_people

if TYPE_CHECKING:
    import pandas as pd

    from crowdtell.planning.kinds import Measure

SHOWN = (1, 1.5, 2, 2.5, 3, 4, 5, 7)


@click.command("plan")
@click.argument("pilot", required=False, type=TABLE)
@click.option("--tasks", type=click.IntRange(1, 10**9), default=1000, show_default=True)
@click.option("--workers", type=click.IntRange(1, 10**9), help="How many will share the job.")
@click.option("--pay", type=click.FloatRange(1e-9, 1e9), help="The cost of one answer.")
@click.option(
    "--accuracy",
    type=click.FloatRange(0, 1, min_open=True, max_open=True),
    help="Also say what this share of right labels costs, such as 0.95.",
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
    tasks: int,
    workers: int | None,
    pay: float | None,
    accuracy: float | None,
    width: float | None,
    preset: str | None,
    seed: int,
    out: Path,
) -> None:
    """Plot a job's accuracy against its cost, by simulation.

    PILOT is a file of answers from a small first run, which the simulated crowd will resemble.

    \b
    Example:
      crowdtell plan pilot.csv --tasks 20000 --pay 0.04 --accuracy 0.95
    """
    if pilot and preset:
        raise InputError("Give a pilot or --preset, not both.")

    from crowdtell.outputs.figures import write_figure
    from crowdtell.outputs.tables import write_table
    from crowdtell.planning.curves import plan
    from crowdtell.planning.kinds import MEASURES
    from crowdtell.planning.plot import plot_plan
    from crowdtell.simulator import fit_scenario, load_scenario

    scenario = fit_scenario(read_people(pilot)) if pilot else load_scenario(preset or "demo")
    crowd = f"a crowd like that of {pilot.name}" if pilot else f"the {preset or 'demo'} crowd"
    title = f"{tasks:,} tasks, simulated with {crowd}"
    goals, measure = {"accuracy": accuracy, "width": width}, MEASURES.get(scenario.kind)
    if not measure:
        raise InputError(f"Jobs of the kind {scenario.kind!r} cannot be planned.")
    goal = goals.pop(measure.option)
    if any(goals.values()):
        raise InputError(f"For this kind of question, set the goal with --{measure.option}.")
    click.echo(f"{title}. {measure.title}:\n")
    curves = plan(scenario, tasks, workers, seed)
    _print_table(curves, measure, tasks, pay)
    if goal:
        _print_costs(curves, measure, goal, tasks, pay)
    write_table(curves.round(4), out / "plan.csv")
    write_figure(plot_plan(curves, tasks, pay, measure), title, out / "plan.svg")
    caveat = (
        "This is a rough guide: real crowds often do some points worse than their pilots suggest."
    )
    click.echo(f"\n{caveat if pilot else 'Your crowd will differ: name a pilot to plan for it.'}")
    click.echo(f"Plot: {out / 'plan.svg'}")


def _print_table(curves: "pd.DataFrame", measure: "Measure", tasks: int, pay: float | None) -> None:
    rows = curves[curves.index.isin(SHOWN)]
    table = rows.map(measure.style.format, na_action="ignore").fillna("")
    table.insert(0, "answers a task", [f"{each:g}" for each in rows.index])
    table.insert(1, "answers", [f"{each * tasks:,.0f}" for each in rows.index])
    if pay:
        table.insert(2, "cost", [f"{each * tasks * pay:,.2f}" for each in rows.index])
    click.echo(table.to_string(index=False, col_space=[len(name) + 2 for name in table.columns]))


def _print_costs(
    curves: "pd.DataFrame", measure: "Measure", goal: float, tasks: int, pay: float | None
) -> None:
    click.echo(f"\nTo reach {measure.style.format(goal).replace('.0%', '%')}:")
    for name, curve in curves.items():
        enough = curve.index[measure.meets(curve, goal)]
        needs = f"not reached with {curves.index[-1]:g} answers a task"
        if len(enough):
            answers = enough[0] * tasks
            needs = f"{answers:,.0f} answers" + (f", costing {answers * pay:,.2f}" if pay else "")
        click.echo(f"  {name}: {needs}")
