"""Forms with several fields: which hold answers, and a row for each of those."""

import re

import numpy as np
import pandas as pd

from crowdtell.schema.columns import KNOWN
from crowdtell.schema.strings import STR

from ...phrases import count, some
from ...preparation.self_report import SELF_REPORT
from ..names import PERSONAL, is_bookkeeping, plain
from ..source import Source
from .content import keep_content

TRUTH = re.compile("true|gold|truth|groundtruth|correct.")


def stack(
    rows: pd.DataFrame,
    fields: pd.DataFrame,
    gold: pd.DataFrame | None = None,
    into: str = "question",
    keep_empty: bool = True,
) -> pd.DataFrame:
    """A copy of `rows` for each field, with the field's cell as `label` and its name as `into`."""
    kept = {
        name: np.arange(len(cells)) if keep_empty else np.flatnonzero(cells != "")
        for name, cells in fields.items()
    }
    answers = rows.take(np.concatenate(list(kept.values()))).reset_index(drop=True)

    def stacked(table: pd.DataFrame) -> pd.Series:
        parts = [table[name] if keep_empty else table[name].take(at) for name, at in kept.items()]
        return pd.concat(parts, ignore_index=True)

    names = pd.Index(list(kept), dtype=STR).array.repeat([len(at) for at in kept.values()])
    answers[into] = answers[into] + ": " + names if into in rows else names
    answers["label"] = stacked(fields)
    if gold is not None and KNOWN not in rows:
        answers[KNOWN] = stacked(gold.reindex(columns=list(kept), fill_value="").astype(STR))
    return answers


def submissions(source: Source, task: str, worker: str, **context: pd.Series) -> pd.DataFrame:
    """A platform's columns for who did what and when, unless the user named others."""
    columns = {"task": source.require("task", task), "worker": source.require("worker", worker)}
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
    source: Source, fields: pd.DataFrame, workers: pd.Series, prefix: str = ""
) -> pd.DataFrame:
    """The fields that the user chose, or else all that were filled in and can be wrong."""
    names = [str(name) for name in fields if (fields[name] != "").any()]
    if chosen := source.chosen(names, prefix):
        return fields[chosen]
    if not names:
        raise source.lacks("no filled-in answers", "export the finished work with its results")
    kept = possible_answers(fields, names, workers) or names
    if rest := [name for name in names if name not in kept]:
        source.notes.append(
            f"Left out {some(rest)}: what describes a worker or their work has no wrong answer. "
            "--label chooses the questions."
        )
    return fields[kept]


def possible_answers(table: pd.DataFrame, names: list[str], workers: pd.Series) -> list[str]:
    """Those of `names` that do not describe the worker or their work."""

    def possible(name: str) -> bool:
        if plain(name) in PERSONAL:
            return varies(table[name], workers)
        if plain(name) == "correct":  # beside the truth, it is the worker's score
            return not any(TRUTH.match(plain(other)) for other in table.columns)
        return not (is_bookkeeping(name) or SELF_REPORT.search(name))

    return list(filter(possible, names))


def varies(cells: pd.Series, within: pd.Series) -> bool:
    return bool((cells.groupby(within).nunique() > 1).any())


def answer_columns(
    table: pd.DataFrame, tasks: pd.Series, workers: pd.Series, need_one: bool = True
) -> list[str]:
    """The columns that workers filled in, as against those that describe the task or the worker."""
    names = [str(name) for name, cells in table.items() if not _numbers_rows(str(name), cells)]
    names = [name for name in names if (table[name] != "").any()]
    by_worker = table[names].groupby(workers).nunique().max()
    names = [name for name in names if by_worker[name] > 1 or workers.is_unique] or names
    if disputed := [name for name in names if _disputed(table[name][tasks != ""], tasks)]:
        return disputed
    # With no disagreement to go by, the answers are the column with the fewest values.
    return sorted(names, key=lambda name: table[name].nunique())[:1] if need_one else []


def _numbers_rows(name: str, cells: pd.Series) -> bool:
    looks_it = re.search(r"(^|[_ ])(id|index|row)$|Id$", name) or cells.str.isdigit().all()
    return bool(looks_it) and len(cells) > 3 and cells.is_unique


def _disputed(cells: pd.Series, tasks: pd.Series) -> bool:
    """Whether cells differ within tasks, and are not each task's own text with a stray edit."""
    by_task = cells.groupby(tasks)
    share = (by_task.nunique() > 1).mean()
    return bool(share >= 0.5 or (share > 0 and not by_task.first().is_unique))
