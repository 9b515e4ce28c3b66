"""Columns that hold a model's answer to each task, beside people's."""

import re
from collections.abc import Collection

import pandas as pd

from crowdtell.schema import InputError

from ...machines import WELL_KNOWN
from ...phrases import quote, some
from ..cells import filled, text
from ..columns import MANY_VALUES, key_codes, varies
from ..names import is_bookkeeping, words
from ..options import NOBODY
from ..source import Source
from .families import label_parts, sample

ANY_MODEL = re.compile(r"(^|[\W_])(llm|gpt)([\W_\d]|$)|^machine[\W_]+\w", re.I)
# These also name people, and so count only beside a column that is surely a model's.
MAYBE_MODEL = {"claude", "gemini", "llama", "mistral", "qwen", "grok"}
ABOUT_AN_ANSWER = re.compile(
    r"\b(conf|confidence|prob|probability|logprob|correct|agrees?|agreement|match|matches"
    r"|explanation|reason|reasoning|rationale|prompt|tokens|cost|used?|usage|seen|shown|id)\b"
)


def machine_columns(source: Source) -> dict[str, str]:
    """The machine's name, by each column that is named for one, whatever it holds."""
    named = source.options.listed("machine")
    if NOBODY in named:
        return {}
    taken = source.reserved_columns()
    names = [name for name in source.table.columns if name not in taken]
    known = [x for x in names if WELL_KNOWN.search(x) or ANY_MODEL.search(x)]
    if known:
        known = [x for x in names if x in known or not MAYBE_MODEL.isdisjoint(words(x))]
    found = {name: name for name in known if _may_be_answers(name)}
    return found | {column: name for name in named if (column := source.find(name)) in names}


def _may_be_answers(name: str) -> bool:
    is_question = "?" in name or len(words(name)) > 6
    return not (
        is_question or is_bookkeeping(name) or ABOUT_AN_ANSWER.search(" ".join(words(name)))
    )


def holds_labels(source: Source, name: str, labels: pd.DataFrame) -> bool:
    """Whether most of a column is among `labels`. Any of it will do if the user named it."""
    cells = source.table[name]
    share = _share_among(cells, labels)
    if not _is_named(source, name):
        return share > 0.5
    known = sorted(_distinct_parts(labels))
    if not share and 0 < len(known) <= MANY_VALUES:  # free text and scores seldom recur
        raise InputError(
            f"the machine's column {quote(name)} has {some(text(cells).unique(), 3)}, "
            f"and none of people's labels, such as {some(known, 3)}"
        )
    return True


def _is_named(source: Source, name: str) -> bool:
    return name in map(source.find, source.options.listed("machine"))


def _share_among(cells: pd.Series, labels: pd.DataFrame) -> float:
    known = _distinct_parts(labels)
    given = [cell for cell in sample(cells[filled(cells)].to_frame()).cells.ravel() if cell]
    return sum(known.issuperset(label_parts(cell)) for cell in given) / max(len(given), 1)


def _distinct_parts(labels: pd.DataFrame) -> set[str]:
    return {part for cell in set(sample(labels).cells.ravel()) for part in label_parts(cell)}


def machine_and_question(machine: str, questions: Collection[str]) -> tuple[str, str | None]:
    """`gpt4_mood` is gpt4's answer to `mood`. The question is None if the name has none."""
    for question in sorted(questions, key=len, reverse=True):
        rest = re.sub(rf"(?i)[\W_]{re.escape(question)}$|^{re.escape(question)}[\W_]", "", machine)
        if rest != machine:
            return rest, question
    return machine, None


def per_task(source: Source, items: pd.DataFrame) -> dict[str, str]:
    """Those of `machine_columns` with one value for each task, unlike people's views of a model."""
    found = {}
    for name, machine in machine_columns(source).items():
        given = filled(source.table[name]) & filled(items["task"])
        item = key_codes(*(cells[given] for _, cells in items.items()))
        if given.any() and not varies(source.table[name][given], item):
            found[name] = machine
        elif _is_named(source, name):
            raise InputError(f"the machine's column {quote(name)} must have one answer for a task")
    return found


def machine_rows(
    source: Source, machines: dict[str, str], items: pd.DataFrame, fields: pd.DataFrame
) -> dict[str, pd.DataFrame]:
    """By column, an answer for each of the distinct `items`. `fields` has people's answers."""
    found = {}
    for name, machine in machines.items():
        cells = source.table[name]
        short, question = machine_and_question(machine, fields.columns)
        fitting = [question] if question else list(fields.columns)
        if len(fitting) > 1:
            fitting = [x for x in fitting if _share_among(cells, fields[[x]]) > 0.5]
        if len(fitting) != 1 and _is_named(source, name):
            raise InputError(
                f"end the name of the machine's column {quote(name)} with its question: "
                f"{some(fields.columns)}"
            )
        if len(fitting) != 1 or not holds_labels(source, name, fields[fitting]):
            continue
        worker = machine if _is_named(source, name) or len(fields.columns) == 1 else short
        rows = items[filled(cells)].drop_duplicates()
        rows = rows.assign(worker=worker, label=cells[rows.index])
        if len(fields.columns) > 1:
            asked = text(rows["question"]) + ": " if "question" in rows else ""
            rows["question"] = asked + fitting[0]
        found[name] = rows
        note_machine(source, name, worker)
    return found


def note_machine(source: Source, column: str, machine: str) -> None:
    source.machines.append(machine)
    source.notes.append(f"Took the column {quote(column)} as a machine's answers.")


def mark_machines(source: Source, answers: pd.DataFrame) -> pd.DataFrame:
    """Set `machine` on the answers from such columns, and of the workers that the user named."""
    names = [*source.machines, *source.options.listed("machine")]
    if not names or not (own := text(answers["worker"]).isin(names)).any():
        return answers
    if "machine" in answers:
        return answers.assign(machine=text(answers["machine"]).mask(own, "True"))
    return answers.assign(machine=own.where(own))
