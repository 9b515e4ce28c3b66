"""Read a job's items. A project that hosts no job has none."""

from collections.abc import Iterable, Iterator
from itertools import islice
from types import SimpleNamespace
from typing import Any

from sqlalchemy import ColumnElement, Connection, Select, bindparam, func, select

from crowdtell.schema.events import Label

from .pool.places import Queue
from .tables import alternatives, images, items, machine_answers

ITEMS_AT_ONCE = 2000
CONTENT = items.c.text + items.c.image + items.c.audio
# These are built once, since every task page runs them.
NUMBERED = select(items).filter_by(project_id=bindparam("project"), number=bindparam("number"))
SIDES = select(alternatives).where(
    alternatives.c.project_id == bindparam("project"),
    alternatives.c.number.in_(bindparam("numbers", expanding=True)),
)


def find_item(connection: Connection, project_id: int, task: str) -> Any:
    """The item's columns and its `sides`, or None."""
    return find_items(connection, project_id, [task]).get(task)


def find_items(connection: Connection, project_id: int, tasks: Iterable[str]) -> dict[str, Any]:
    possible = [task for task in tasks if "\0" not in task]  # PostgreSQL fails on a NUL
    query = _items(project_id, items.c.task.in_(possible))
    return {item.task: item for item in _read(connection, query)}


def numbered_item(connection: Connection, project_id: int, number: int) -> Any:
    return next(_read(connection, NUMBERED, {"project": project_id, "number": number}), None)


def all_items(connection: Connection, project_id: int) -> Iterator[Any]:
    """In order, without the tasks that have yet to get a pair."""
    filled = items.c.first.is_not(None) | (CONTENT != "")
    return _read(connection, _items(project_id, filled).order_by(items.c.number))


def listed_items(connection: Connection, project_id: int, limit: int | None = None) -> list[Any]:
    """Those that the job pairs up."""
    own = alternatives.c.project_id == project_id, alternatives.c.uses.is_not(None)
    return list(
        connection.execute(select(alternatives).where(*own).order_by("number").limit(limit))
    )


def find_file(connection: Connection, project_id: int, name: str) -> Any:
    """A row with `content` and `mimetype`, or None."""
    query = select(images).where(images.c.project_id == project_id, images.c.name == name)
    return connection.execute(query).first() if name.isalnum() else None


def first_tasks(connection: Connection, project_id: int, limit: int) -> list[Any]:
    """For a preview, so those that have no pair yet show a provisional one."""
    query = _items(project_id, items.c.role == "task").order_by(items.c.number)
    tasks = list(_read(connection, query.limit(limit)))
    listed = listed_items(connection, project_id, 2 * limit)
    for n, task in enumerate(tasks if listed else ()):
        task.sides = task.sides or [listed[(2 * n + side) % len(listed)] for side in (0, 1)]
    return tasks


def shared_prompts(connection: Connection, project_id: int) -> dict[str, int]:
    """For each given pair that has a prompt, a number that those with the same prompt share."""
    first = func.min(items.c.number).over(partition_by=CONTENT)
    query = _items(project_id, items.c.first.is_not(None), CONTENT != "")
    return dict(connection.execute(query.with_only_columns(items.c.task, first)).all())


def gold_labels(
    connection: Connection, project_id: int, *, only_displayed: bool = False
) -> list[tuple[str, str, Label]]:
    """Each known answer, after its task and question."""
    wanted = items.c.queue == Queue.GOLD.value if only_displayed else items.c.role == "gold"
    query = _items(project_id, wanted).with_only_columns(items.c.task, items.c.gold)
    return [(task, *each) for task, gold in connection.execute(query) for each in gold.items()]


def machines_answers(connection: Connection, project_id: int) -> list[Any]:
    """Each with its task, question, machine and label."""
    query = select(*machine_answers.c["task", "question", "machine", "label"])
    return list(connection.execute(query.where(machine_answers.c.project_id == project_id)))


def undisplayed_items(connection: Connection, project_id: int, limit: int) -> list[Any]:
    """Those no longer given out, because workers agree that they do not show."""
    query = _items(project_id, items.c.queue == Queue.UNDISPLAYED.value)
    return list(_read(connection, query.order_by("turn", "number").limit(limit)))


def reported_tasks(connection: Connection, project_id: int) -> dict[str, int]:
    """Those that any worker said were not displayed, each with its count of real answers."""
    query = _items(project_id, items.c.reports > 0).with_only_columns(*items.c["task", "answers"])
    return dict(connection.execute(query).all())


def tasks_with_overruled_reports(connection: Connection, project_id: int) -> set[str]:
    """Those that are taken to display, and whose reports could decide their label."""
    query = _items(
        project_id,
        items.c.queue != Queue.UNDISPLAYED.value,
        items.c.reports > 0,
        (items.c.dismissed > 0) | (items.c.reports >= items.c.answers - items.c.unseen),
    )
    return set(connection.scalars(query.with_only_columns(items.c.task)))


def _read(
    connection: Connection, query: Select, values: dict[str, int] | None = None
) -> Iterator[Any]:
    """Items, each with the `sides` of its pair or with none."""
    rows = connection.execute(query, values)
    while chunk := list(islice(rows, ITEMS_AT_ONCE)):
        pairs = [() if row.first is None else (row.first, row.second) for row in chunk]
        sides = {}
        if numbers := {number for pair in pairs for number in pair}:
            wanted = {"project": chunk[0].project_id, "numbers": list(numbers)}
            sides = {side.number: side for side in connection.execute(SIDES, wanted)}
        for row, pair in zip(chunk, pairs, strict=True):
            yield SimpleNamespace(**row._asdict(), sides=[sides[number] for number in pair])


def _items(project_id: int, *conditions: ColumnElement[bool]) -> Select:
    return select(items).where(items.c.project_id == project_id, *conditions)
