"""Read a job's items. A project that hosts no job has none."""

from collections.abc import Iterable, Iterator
from typing import Any

from sqlalchemy import ColumnElement, Connection, Select, select

from crowdtell.schema.events import Label

from .pool.places import Queue
from .tables import images, items


def find_item(connection: Connection, project_id: int, task: str) -> Any:
    """The item's row, or None."""
    return find_items(connection, project_id, [task]).get(task)


def find_items(connection: Connection, project_id: int, tasks: Iterable[str]) -> dict[str, Any]:
    possible = [task for task in tasks if "\0" not in task]  # PostgreSQL fails on a NUL
    query = _items(project_id, items.c.task.in_(possible))
    return {row.task: row for row in connection.execute(query)}


def find_image(connection: Connection, project_id: int, name: str) -> Any:
    """A row with `content` and `mimetype`, or None."""
    query = select(images).where(images.c.project_id == project_id, images.c.name == name)
    return connection.execute(query).first() if name.isalnum() else None


def first_tasks(connection: Connection, project_id: int, limit: int) -> list[Any]:
    query = _items(project_id, items.c.role == "task").order_by(items.c.number)
    return list(connection.execute(query.limit(limit)))


def contents(connection: Connection, project_id: int) -> Iterator[Any]:
    """The `task`, `text` and `image` of all but practice items, in order."""
    query = _items(project_id, items.c.role != "practice").order_by(items.c.number)
    return iter(connection.execute(query.with_only_columns(*items.c["task", "text", "image"])))


def gold_labels(
    connection: Connection, project_id: int, *, only_displayed: bool = False
) -> list[tuple[str, str, Label]]:
    """Each known answer, after its task and question."""
    wanted = items.c.queue == Queue.GOLD.value if only_displayed else items.c.role == "gold"
    query = _items(project_id, wanted).with_only_columns(items.c.task, items.c.gold)
    return [(task, *each) for task, gold in connection.execute(query) for each in gold.items()]


def undisplayed_items(connection: Connection, project_id: int, limit: int) -> list[Any]:
    """Those no longer given out, because workers agree that they do not show."""
    query = _items(project_id, items.c.queue == Queue.UNDISPLAYED.value)
    return list(connection.execute(query.order_by("turn", "number").limit(limit)))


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


def _items(project_id: int, *conditions: ColumnElement[bool]) -> Select:
    return select(items).where(items.c.project_id == project_id, *conditions)
