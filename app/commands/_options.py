"""What several commands' options share."""

import csv
from collections.abc import Callable
from pathlib import Path

import click

COUNT = click.IntRange(min=1)
FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
TABLE = click.Path(path_type=Path)  # its reader says what is wrong with it, and how to mend that
NEW_FILE = click.Path(dir_okay=False, path_type=Path)
FOLDER = click.Path(file_okay=False, path_type=Path)


def several(*names: str, kind: click.ParamType = click.STRING, metavar: str, help: str) -> Callable:
    """A list, from an option that is repeated or has commas in it. None if it is not given."""

    def split(context: click.Context, option: click.Parameter, given: list[str]) -> list | None:
        parts = (part.strip() for value in given for part in split_values(value))
        return [kind(part, option, context) for part in parts if part] if given else None

    return click.option(*names, multiple=True, callback=split, metavar=f"{metavar},...", help=help)


def split_values(text: str) -> list[str]:
    """As in CSV, quotes keep a comma inside a value."""
    return next(csv.reader([text.replace("\n", " ")], skipinitialspace=True), [])


def together(*decorators: Callable) -> Callable:
    def apply(function: Callable) -> Callable:
        for decorator in reversed(decorators):
            function = decorator(function)
        return function

    return apply
