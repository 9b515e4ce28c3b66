from pathlib import Path

import click

from ._options import FOLDER


@click.command("demo")
@click.option(
    "--out",
    type=FOLDER,
    default="crowdtell-demo",
    show_default=True,
    help="The folder for the results.",
)
@click.option("--exit", "stop", is_flag=True, help="Write the results and stop.")
@click.option(
    "--port", type=click.IntRange(0, 65535), default=0, help="The collector's port [any free one]."
)
@click.option(
    "--db",
    envvar="CROWDTELL_DB",
    show_envvar=True,
    metavar="PATH_OR_URL",
    help="Where to store the events [crowdtell.db in the results' folder].",
)
def command(out: Path, stop: bool, port: int, db: str | None) -> None:
    """Run the whole loop on a simulated crowd, then watch a dashboard fill and try a task.

    \b
    Example:
      crowdtell demo --out demo --exit
    """
    from crowdtell.demo.run import run_demo

    out.mkdir(parents=True, exist_ok=True)
    run_demo(out, db or str(out.resolve() / "crowdtell.db"), port, wait=not stop)
