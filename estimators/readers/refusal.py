"""Where no reading is certain: the likely ones, each tried, with the command that selects it."""

import os
import shlex
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path
from subprocess import list2cmdline

import pandas as pd

from crowdtell.schema import InputError

from ..machines import read_marks
from ..preparation import prepare
from .columns import Agreement, key_codes, label_codes
from .options import Options
from .preview import counts, preview
from .proposals import propose
from .reading import Dataset
from .source import Change, Unclear

MOST_READINGS = 4
MOST_ATTEMPTS = 24

Attempt = Callable[[Options], Dataset]
Reading = tuple[Options, pd.DataFrame]


def refusal(
    unclear: Unclear,
    options: Options,
    attempt: Attempt,
    files: list[Path] | None,
    arguments: Sequence[str],
) -> InputError:
    """`files` is None where a data frame was given, for which there is no command."""
    search = _Search(attempt, options).readings(unclear, options, guessed=False)
    readings = list(islice(search, MOST_READINGS))
    if not readings:
        return InputError(str(unclear))
    run = "command" if files else "call"
    parts = [f"{unclear}.", f"If one of these readings is right, use its {run}."]
    for number, (chosen, answers) in enumerate(readings, 1):
        sizes, *rest = preview(answers, read_marks(answers, "machine", []) == 1)
        line = _command(files, [*chosen.arguments(), *arguments]) if files else _call(chosen)
        parts.append("\n".join([f"{number}. {sizes}", *(f"   {each}" for each in rest), line]))
    return InputError("\n\n".join(parts))


class _Search:
    """Depth first, as one option, such as `no_header`, may only show which others are needed."""

    def __init__(self, attempt: Attempt, options: Options) -> None:
        self.attempt, self.own = attempt, options.given()
        self.tried = [self.own]
        self.found: list[dict] = []

    def readings(self, unclear: Unclear, options: Options, guessed: bool) -> Iterator[Reading]:
        before = len(self.found)
        for change in unclear.changes:
            yield from self._with(change, options, guessed)
        for changes in propose(unclear.source) if unclear.source else ():
            if len(self.found) > before:
                return
            for change in changes:
                yield from self._with(change, options, guessed=True)

    def _with(self, change: Change, options: Options, guessed: bool) -> Iterator[Reading]:
        # What the user said stands, though there may be more to unnest.
        allowed = {
            k: v for k, v in _printable(change).items() if k not in self.own or k == "unnest"
        }
        options = replace(options, **allowed)
        if options.given() in self.tried or len(self.tried) > MOST_ATTEMPTS:
            return
        self.tried.append(options.given())
        try:
            answers = prepare(self.attempt(options).answers).answers
        except Unclear as error:
            if change.keys() & {"task", "worker", "label"}:
                error.source = None  # other choices of those are tried beside this one
            yield from self.readings(error, options, guessed)
        except InputError:
            return
        else:
            sizes = counts(answers)
            if sizes not in self.found and not (guessed and _agree_only_by_chance(answers)):
                self.found.append(sizes)
                yield options, answers


def _agree_only_by_chance(answers: pd.DataFrame) -> bool:
    questions = answers.groupby("question") if "question" in answers else [(None, answers)]
    return all(
        Agreement.of(key_codes(own["task"]), label_codes(own["label"])).absent
        for _, own in questions
    )


def _printable(change: Change) -> Change:
    """On one line. Columns are found whatever their spaces."""

    def flat(value: object) -> object:
        if isinstance(value, list):
            return flat(value[0]) if len(value) == 1 else list(map(flat, value))
        if isinstance(value, str):
            return "".join(mark if mark.isprintable() else " " for mark in value)
        return value

    return {option: flat(value) for option, value in change.items()}


def _command(files: list[Path], arguments: list[str]) -> str:
    names = [f"./{path}" if str(path).startswith("-") else str(path) for path in files]
    join = list2cmdline if os.name == "nt" else shlex.join
    return join(["crowdtell", "analyze", *names, *arguments])


def _call(options: Options) -> str:
    keywords = (f"{name}={value!r}" for name, value in options.given().items())
    return f"read_answers(table, {', '.join(keywords)})"
