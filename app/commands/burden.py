from pathlib import Path

import click

from ._options import COUNT, FILE, FOLDER
from ._reading import read_people


@click.command("burden")
@click.argument("files", nargs=-1, required=True, type=FILE)
@click.option("--out", type=FOLDER, help="For the tables.")
@click.option("--gold", type=FILE, help="Measure accuracy by these labels, not by the majority.")
@click.option(
    "--stay",
    type=COUNT,
    default=100,
    show_default=True,
    help="A worker who does this many tasks has stayed.",
)
def command(files: tuple[Path, ...], out: Path | None, gold: Path | None, stay: int) -> None:
    """Compare what variants of a task cost workers: time, drop-out and accuracy.

    With --out, writes variants.csv, paired.csv, dropout.csv and dropout.svg.

    \b
    Example:
      crowdtell burden hold.csv none.csv --out burden
    """
    from crowdtell.estimators import compare_variants
    from crowdtell.estimators.readers import read_gold
    from crowdtell.outputs.tables import write_table

    burden = compare_variants(read_people(*files), read_gold(gold) if gold else None, stay)
    click.echo(burden.variants.round(3).to_string(na_rep="-"))
    if burden.paired.empty:
        click.echo(f"\nToo few workers did {stay} tasks in two variants for a paired test.")
    else:
        click.echo(f"\nWorkers with {stay} tasks in both:")
        click.echo(burden.paired.to_string(index=False, float_format="{:.3g}".format))
    if out:
        from crowdtell.experiments.plots import dropout_plot
        from crowdtell.outputs.figures import write_figure

        for name in ("variants", "paired", "dropout"):
            write_table(getattr(burden, name), out / f"{name}.csv")
        write_figure(dropout_plot(burden.dropout), "", out / "dropout.svg")
