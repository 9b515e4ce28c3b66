"""Machines' answers in a hosted job: from the columns of its items, to rows for the analysis."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace

import pandas as pd

from crowdtell.collector import Project, Store
from crowdtell.collector.hosted.job import Job
from crowdtell.collector.hosted.lookup import all_items, machines_answers
from crowdtell.collector.hosted.pool import Pool
from crowdtell.collector.hosted.setup import Item
from crowdtell.estimators.machines import WELL_KNOWN
from crowdtell.estimators.phrases import count, quote, some
from crowdtell.schema import InputError
from crowdtell.schema.cells import read_cell
from crowdtell.schema.columns import SIDES
from crowdtell.schema.events import Label
from crowdtell.schema.kinds import Question

NAMED = re.compile(r"machine([\W_]+(?P<name>.+))?", re.I)


def with_machines(
    items: list[Item], columns: pd.DataFrame, job: Job, tell: Callable[[str], object]
) -> tuple[list[Item], list[str]]:
    """The items with the answers in these spare columns of their file, and the columns used."""
    answers: list[dict[tuple[str, str], Label]] = [{} for _ in items]
    used = []
    for column, machine, question in _candidates(columns.columns, job):
        cells = [read_cell(str(cell)).strip() for cell in columns[column]]
        labels = [_parse(cell, question, item) for cell, item in zip(cells, items, strict=True)]
        unread = [cell for cell, label in zip(cells, labels, strict=True) if cell and label is None]
        if 2 * len(unread) >= sum(map(bool, cells)):
            tell(f"{quote(column)} is no machine's column: its cells are not the job's answers.")
            continue
        used.append(column)
        tell(f"Took {quote(column)} as a machine's answers. No worker will see them.")
        if unread:
            tell(f"Left out {count(len(unread), 'cell')} of it: {some(dict.fromkeys(unread), 3)}.")
        for own, label in zip(answers, labels, strict=True):
            if label is not None:
                own[question.name, machine] = label
    if used:
        items = [replace(x, machines=own) for x, own in zip(items, answers, strict=True)]
    return items, used


def add_machines_answers(store: Store, project: Project, answers: pd.DataFrame) -> pd.DataFrame:
    """People's answers, and after them any that came with the job's items."""
    with store.read() as connection:
        pool = Pool.of(connection, project.id)
        if not (pool and pool.job.machines):
            return answers
        columns = ["task", "question", "worker", "label"]
        rows = pd.DataFrame(machines_answers(connection, project.id), columns=columns)
        if pool.job.compares:
            pairs = [item for item in all_items(connection, project.id) if item.sides]
            for at, side in enumerate(SIDES):
                rows[side] = rows["task"].map({item.task: item.sides[at].name for item in pairs})
    kinds = {question.name: question.kind for question in pool.job.questions}
    rows = rows.assign(kind=rows["question"].map(kinds), machine=True)
    if "question" not in answers:
        rows = rows.drop(columns="question")
    return pd.concat([answers.assign(machine=False), rows], ignore_index=True)


def _candidates(columns: pd.Index, job: Job) -> Iterator[tuple[str, str, Question]]:
    """Each column that is named for a machine, with that machine and the question."""
    for column in columns:
        for question in job.questions:
            ending = "" if len(job.questions) == 1 else rf"[\W_]{re.escape(question.name)}"
            if not (stem := re.fullmatch(rf"(?i)(.+){ending}", column)):
                continue
            if named := NAMED.fullmatch(stem[1]):
                yield column, named["name"] or "machine", question
            elif WELL_KNOWN.search(stem[1]):
                yield column, stem[1], question


def _parse(cell: str, question: Question, item: Item) -> Label | None:
    try:
        return question.between([x.task for x in item.sides]).parse_gold(cell) if cell else None
    except InputError:
        return None
