"""Forms with several fields: which hold answers, and a row for each of those."""

import re

import numpy as np
import pandas as pd

from crowdtell.schema import InputError
from crowdtell.schema.columns import KNOWN

from ...phrases import count, some
from ...preparation.self_report import SELF_REPORT
from ..cells import TEXT, all_text, filled, text
from ..columns import count_distinct, varies
from ..names import PERSONAL, is_bookkeeping, plain
from ..source import Source
from .content import GIVES_AWAY, keep_content

FEWEST_ROWS = 4
TRUTH = re.compile("true|gold|truth|groundtruth|correct.")


def stack(
    rows: pd.DataFrame,
    fields: pd.DataFrame,
    gold: pd.DataFrame | None = None,
    into: str = "question",
    keep_empty: bool = True,
) -> pd.DataFrame:
    """A copy of `rows` for each field, with the field's cell as `label` and its name as `into`."""
    labels = _one_below_another(fields)
    cells = np.arange(len(labels)) if keep_empty else np.flatnonzero(filled(labels))
    column, row = np.divmod(cells, len(rows))
    answers = rows.take(row).reset_index(drop=True)
    names = pd.Series(pd.Index(fields.columns, dtype=TEXT).array.take(column))
    answers[into] = text(answers[into]) + ": " + names if into in rows else names
    answers["label"] = labels.array.take(cells)
    if gold is not None and KNOWN not in rows:
        known = _one_below_another(gold.reindex(columns=fields.columns, fill_value=""))
        answers[KNOWN] = known.array.take(cells)
    return answers


def _one_below_another(fields: pd.DataFrame) -> pd.Series:
    types = set(fields.dtypes)
    if types == {TEXT} and len(fields.columns) > len(fields):  # each column takes pandas long
        return pd.Series(fields.to_numpy(object).ravel("F"), dtype=TEXT)
    if len(types) > 1 and not all(each.kind in "iuf" for each in types):
        fields = all_text(fields)
    return pd.concat([cells for _, cells in fields.items()], ignore_index=True)


def with_prefix(table: pd.DataFrame, prefix: str) -> pd.DataFrame:
    """The columns whose names start with it in any case, under the rest of their names."""
    names = [name for name in table.columns if name.lower().startswith(prefix.lower())]
    return table[names].rename(columns=lambda name: name[len(prefix) :])


def submissions(source: Source, task: str, worker: str, **context: pd.Series) -> pd.DataFrame:
    """A platform's columns for who did what and when, unless the user named others."""
    columns = {"task": source.require("task", task), "worker": source.require("worker", worker)}
    source.keys = {role: source.options.listed(role) or [name] for role, name in columns.items()}
    named = {"seconds": source.column("seconds"), KNOWN: source.column("gold_column")}
    columns |= {role: name for role, name in named.items() if name}
    keep_content(source, columns["task"])
    return pd.DataFrame(context | {role: source.table[name] for role, name in columns.items()})


def take_gold(source: Source, answers: pd.DataFrame, marked: pd.Series) -> pd.DataFrame:
    """Make gold of the answers that a platform marks as right.

    Someone whose every answer is marked wrote the gold, and is not scored against it. Other marks
    are a reviewer's choice among workers: without those, only their worse answers would be left.
    """
    if KNOWN in answers or not marked.any():
        return answers
    item = [answers["task"], answers["question"]]
    gold = answers["label"].where(marked).replace("", None).groupby(item)
    author = marked.groupby(answers["worker"]).transform("all")
    given = answers["label"] != ""
    alone = (author | ~given).groupby(item).transform("all")  # stays, so its task has a label
    known = gold.transform("first").where((gold.transform("nunique") == 1) & ~alone)
    if aside := (author & ~alone & given).sum():
        source.notes.append(
            f"Took {count(aside, 'answer')} as gold only: all the work of "
            f"{some(answers['worker'][author].unique())} is marked as ground truth."
        )
    if picked := (marked & ~author & given).sum():
        source.notes.append(
            f"Took {count(picked, 'answer')} marked as ground truth as both answers and gold, "
            "which counts them right for the workers who gave them."
        )
    return answers.assign(**{KNOWN: known})[alone | ~author].reset_index(drop=True)


def asked(
    source: Source,
    fields: pd.DataFrame,
    rows: pd.DataFrame,
    prefix: str = "",
    inputs: pd.DataFrame | None = None,
) -> pd.DataFrame:
    """The fields that the user chose, or else all that workers filled in and that can be wrong."""
    names = [str(name) for name in fields if (fields[name] != "").any()]
    if chosen := source.chosen(names, prefix):
        return fields[chosen].copy()
    if not names:
        raise InputError("found no filled-in answers; export the finished work with its results")
    possible = possible_answers(fields, names, rows["worker"]) or names
    shown = [] if inputs is None else [inputs[x] for x in inputs if not GIVES_AWAY.search(str(x))]
    kept = [x for x in possible if not _is_hidden(fields[x], rows["task"], shown)] or possible
    for left, why in (
        (set(names) - set(possible), "what describes a worker or their work has no wrong answer"),
        (set(possible) - set(kept), "they hold what the page put there, and no worker's answer"),
    ):
        if left:
            source.notes.append(
                f"Left out {some(sorted(left))}: {why}. --label chooses the questions."
            )
    return fields[kept].copy()


def _is_hidden(cells: pd.Series, tasks: pd.Series, inputs: list[pd.Series]) -> bool:
    """A field that copies an input, or has a value for each task on which no one differs."""
    if len(cells) < FEWEST_ROWS or varies(cells, tasks):
        return False
    given = cells[cells != ""].str.strip()
    if any((given == each[given.index].str.strip()).mean() > 0.98 for each in inputs):
        return True
    checked = len(cells) - count_distinct(tasks) >= 2 * FEWEST_ROWS
    return checked and count_distinct(cells) > max(FEWEST_ROWS, 0.8 * count_distinct(tasks))


def possible_answers(table: pd.DataFrame, names: list[str], workers: pd.Series) -> list[str]:
    """Those of `names` that do not describe the worker or their work."""

    def possible(name: str) -> bool:
        if SELF_REPORT.search(name) or is_bookkeeping(name):
            return False
        if PERSONAL.search(name):  # unless it was asked of the tasks
            return count_distinct(table[name], workers) > 1.2 * count_distinct(workers)
        if plain(name) == "correct":  # beside the truth, it is the worker's score
            return not any(TRUTH.match(plain(other)) for other in table.columns)
        return True

    return list(filter(possible, names))
