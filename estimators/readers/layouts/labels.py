"""Which columns hold the answers, where each row is a worker's and a task's."""

from itertools import permutations

import numpy as np
import pandas as pd

from ...phrases import quote, some
from ...preparation.values.prose import INVITES_TEXT
from ..cells import filled, text
from ..columns import (
    MANY_VALUES,
    Agreement,
    count_distinct,
    key_codes,
    label_codes,
    repeat_rate,
    varies,
)
from ..names import AN_ID, USUAL, is_summary, plain
from ..source import Source, Unclear
from .checkboxes import gather_checkboxes
from .content import is_content
from .fields import possible_answers

TOO_MANY_TO_AGREE = 30  # second answers, for real workers never to differ
TASK_TRAITS = ("class", "category", "tags", "value")  # as likely to describe a task as to answer it
MOST_QUESTIONS = 40  # that are compared with each other


def find_labels(
    source: Source, free: list[str], rows: pd.DataFrame
) -> tuple[pd.DataFrame, list[str]]:
    """The answers, a column for each question, and the file's columns that they came from."""
    table = source.table
    if chosen := source.chosen(list(table.columns)):
        return gather_checkboxes(table[chosen], source.notes), chosen
    free = [name for name in free if name in source.inner] or free
    if label := _usual_label(source, free, rows):
        return table[[label]], [label]
    names = [x for x in possible_answers(table, free, rows["worker"]) if filled(table[x]).any()]
    groups = (rows["task"], rows["worker"])
    names = [x for x in names if not any(_belongs_to(table[x], each) for each in groups)] or names
    fields = gather_checkboxes(table[names], source.notes)
    gathered = [name for name in fields.columns if name not in names]
    rest = fields.drop(columns=gathered)
    asked = disputed(rest, rows["task"], rows["worker"])
    asked = asked if asked or gathered else [sole_answer(source, rest)]
    fields = fields[gathered + asked]
    _check_questions(source, fields, rows)
    return fields, asked + [name for name in names if name not in rest]


def disputed(table: pd.DataFrame, tasks: pd.Series, workers: pd.Series) -> list[str]:
    """The columns that workers filled in, as against those that describe the task or the worker."""
    names = [name for name in table.columns if not _numbers_rows(name, table[name])]
    names = [name for name in names if filled(table[name]).any()]
    if not workers.is_unique:
        names = [name for name in names if varies(table[name], workers)] or names
    given = filled(tasks)
    return [name for name in names if _differs(table[name][given], tasks[given])]


def sole_answer(source: Source, table: pd.DataFrame) -> str:
    """With no disagreement to go by, the one column that is no id, content or constant."""
    names = [name for name in table.columns if not (AN_ID.search(name) or is_content(name))]
    names = [name for name in names if filled(table[name]).any()]
    if len(names) > 1:
        names = [name for name in names if 1 < count_distinct(table[name]) < len(table)] or names
    if not names:
        raise source.lacks("no label column", "name it with --label")
    if len(names) > 1:
        raise _several(names)
    return names[0]


def _several(names: list[str]) -> Unclear:
    changes = [{"label": name} for name in names] + [{"label": names}]
    return Unclear(f"any of {some(names)} may hold the answers; --label chooses", changes=changes)


def _usual_label(source: Source, free: list[str], rows: pd.DataFrame) -> str | None:
    """The column with a usual name, unless it belongs to the task and another holds the answers."""
    table, tasks = source.table, rows["task"]
    found = (x for usual in USUAL["label"] for x in (source.find(usual), source.aliases.get(usual)))
    named = [name for name in dict.fromkeys(found) if name and name in free]
    if not named or len(free) == 1:
        return next(iter(named), None)
    label = named[0]
    varying = [name for name in named if varies(table[name], tasks)]
    if label in varying:
        if plain(label) != "label" and len(varying) > 1:
            raise _several(varying)
        return label
    many = repeat_rate(tasks) * len(tasks) >= TOO_MANY_TO_AGREE

    def suspect(name: str) -> bool:
        return many or text(table[name]).isin(text(table[label]).unique()).mean() > 0.5

    if response := next(filter(suspect, varying), None):  # beside a data set's own `label`
        return response
    answers = disputed(table[possible_answers(table, free, rows["worker"])], tasks, rows["worker"])
    if answers and plain(label) in TASK_TRAITS:
        return None
    if any(map(suspect, answers)):
        raise Unclear(
            f"no two workers ever differ in {quote(label)}, so it may describe the task; "
            "--label chooses the answers",
            changes=[{"label": name} for name in answers],
        )
    return label


def _check_questions(source: Source, fields: pd.DataFrame, rows: pd.DataFrame) -> None:
    """Columns that no name marks as answers may be measurements, or computed from the answers."""
    names, task = list(fields.columns), key_codes(rows["task"])
    labels = {name: label_codes(fields[name]) for name in names}
    sizes = {name: count_distinct(fields[name]) for name in names}
    agreement = {name: Agreement.of(task, labels[name]) for name in names}
    odd: dict[str, str] = {}
    for name in names:
        numbers = labels[name].max() < 3 and sizes[name] > MANY_VALUES
        counts = sizes[name] > 3 and repeat_rate(fields[name], rows["worker"]) == 0
        if (numbers or counts) and agreement[name].doubtful and filled(fields[name]).mean() > 0.9:
            odd[name] = "shows no agreement, and may be a count or a measurement"
        elif sizes[name] == 2 and labels[name].min() < 0 and not INVITES_TEXT.search(name):
            odd[name] = "is either empty or always the same"
        elif is_summary(name) or AN_ID.search(name):
            odd[name] = "is not named like an answer"
    for name, other in permutations(names[:MOST_QUESTIONS][::-1], 2):
        if other not in odd and _follows(fields[name], fields[other], task):
            odd.setdefault(name, f"follows from {quote(other)}")
    if odd:
        sound = sorted((x for x in names if x not in odd), key=lambda x: -agreement[x].kappa)
        derived = [name for name in odd if not agreement[name].doubtful]
        singles = [name for name in sound + derived if name in source.table]
        together = [name for name in source.table.columns if name in sound]
        changes = [{"label": x} for x in [together, *singles] if x]
        name, why = next(iter(odd.items()))
        raise Unclear(f"{quote(name)} {why}; --label chooses the answers", source, changes)


def _follows(cells: pd.Series, answers: pd.Series, tasks: np.ndarray) -> bool:
    """Whether equal answers to a task always have equal cells, as their code or score would."""
    equal = key_codes(tasks, answers)
    tested = len(equal) - count_distinct(equal) >= TOO_MANY_TO_AGREE
    contested = count_distinct(tasks, cells) - count_distinct(tasks) >= TOO_MANY_TO_AGREE / 3
    return tested and contested and count_distinct(equal, cells) == count_distinct(equal)


def _belongs_to(cells: pd.Series, groups: pd.Series) -> bool:
    """Whether a column often changes from group to group, and never within one."""
    minority = len(cells) - cells.value_counts().max()
    enough = min(minority, repeat_rate(groups) * len(groups)) >= TOO_MANY_TO_AGREE
    return bool(enough) and count_distinct(groups, cells) == count_distinct(groups)


def _numbers_rows(name: str, cells: pd.Series) -> bool:
    if len(cells) <= 3 or not cells.is_unique:
        return False
    return bool(AN_ID.search(name) or text(cells).str.isdigit().all())


def _differs(cells: pd.Series, tasks: pd.Series) -> bool:
    """Whether cells differ within tasks, and are not each task's own text with some edits."""
    by_task = cells.groupby(tasks)
    return varies(cells, tasks) and bool(
        (by_task.nunique() > 1).mean() >= 0.5 or not by_task.first().is_unique
    )
