"""Reading files. The options that describe a layout are fields of the readers' `Options`."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

import click

from ._options import together

if TYPE_CHECKING:
    import pandas as pd


def read_people(*files: Path) -> "pd.DataFrame":
    """The answers without the machines', whom a line names."""
    from crowdtell.estimators import read_answers
    from crowdtell.estimators.machines import without_machines

    notes: list[str] = []
    answers = without_machines(read_answers(*files), notes)
    for note in notes:
        click.echo(note, err=True)
    return answers


def _by_question(_: click.Context, __: click.Parameter, given: tuple[str, ...]) -> dict[str, str]:
    return {question: value for question, _, value in (text.rpartition("=") for text in given)}


def _repeatable(name: str, metavar: str, help: str) -> Callable:
    return click.option(name, multiple=True, metavar=metavar, help=f"{help} May be repeated.")


reading_options = together(
    _repeatable("--task", "COLUMN", "The column that names the task; or :row, or :file."),
    _repeatable("--worker", "COLUMN", "The column that names the worker; or :file, :row or :none."),
    _repeatable("--label", "COLUMN", "A column of answers, where * matches any text."),
    click.option("--question", metavar="COLUMN", help="The column that names the question."),
    click.option("--seconds", metavar="COLUMN", help="The column with an answer's time."),
    click.option("--gold-column", metavar="COLUMN", help="A column of known labels."),
    click.option("--group", metavar="COLUMN", help="Your own groups of workers, to compare."),
    click.option(
        "--kind",
        multiple=True,
        callback=_by_question,
        metavar="[QUESTION=]KIND",
        help="single, multi, rating, pair or text. May be repeated.",
    ),
    click.option("--wide", is_flag=True, help="The table has a column for each worker."),
    _repeatable("--unnest", "PATH", "A column, or a path into JSON, with a list of answers."),
    _repeatable("--where", "COLUMN=VALUE", "The rows to keep; with !=, those to leave out."),
    _repeatable("--missing", "TEXT", "A label, such as NA, that stands for no answer."),
    click.option("--separator", metavar="TEXT", help="What joins the labels of a multi-select."),
    click.option(
        "--case-sensitive/--ignore-case", default=None, help="Whether a and A are two labels."
    ),
    click.option(
        "--date-order", type=click.Choice(["dmy", "mdy"]), help="Of dates such as 01/03/2024."
    ),
    click.option(
        "--keep-withdrawn", is_flag=True, help="Also those who returned a Prolific study."
    ),
    click.option("--no-header", is_flag=True, help="The columns are column1, column2 and so on."),
    _repeatable("--sheet", "NAME", "Of a workbook, where * matches any text."),
    click.option("--encoding", metavar="NAME", help="Of files that are not UTF-8, such as cp1252."),
)
