"""Put a job and its items into the store."""

import random
import time
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import count, islice
from pathlib import Path
from typing import Any

import msgspec
from sqlalchemy import Connection, Table, delete, func, insert, select

from crowdtell.schema import InputError
from crowdtell.schema.events import Label

from ..store import Project
from .job import Job
from .lookup import all_items, listed_items
from .media import MEDIA, is_kept_as, keep_file
from .participant import everyone
from .pool import Pool
from .pool.pairing import drop_empty
from .pool.places import Places
from .tables import (
    alternatives,
    assignments,
    images,
    items,
    jobs,
    machine_answers,
    participants,
    suggestions,
)

ROLES = ("practice", "task", "gold")
COUNTS = "tasks golds practices untouched finished undisplayed held spent received"
ROWS_AT_ONCE = 5000


@dataclass(frozen=True, slots=True)
class Item:
    task: str
    text: str = ""
    image: str | Path = ""  # an address, or a file to keep in the store
    role: str = "task"  # or "practice", "gold", or "listed" for one that the job pairs up
    gold: dict[str, Label] = field(default_factory=dict)  # by question
    explanation: str = ""
    audio: str | Path = ""
    sides: tuple["Item", ...] = ()  # of a given pair, each with its name as `task`
    machines: dict[tuple[str, str], Label] = field(default_factory=dict)  # by question and machine


def host(connection: Connection, project: Project, job: Job, given: Sequence[Item]) -> None:
    """This takes the place of any job of the project that no one has begun."""
    if earlier := Pool.of(connection, project.id):
        begun = [person.worker for person in everyone(connection, project) if person.has_begun]
        if earlier.received or begun:
            who = f", such as {begun[0]!r}" if begun else ""
            raise InputError(f"Workers have begun {project.name!r}{who}, so it cannot be replaced.")
        content = items, alternatives, suggestions, images, machine_answers
        for table in (assignments, participants, *content, jobs):
            connection.execute(delete(table).where(table.c.project_id == project.id))
    row = {"project_id": project.id, "settings": msgspec.json.encode(job).decode(), "paused": False}
    row["replaced_at"] = time.time() if earlier else None
    connection.execute(insert(jobs), row | dict.fromkeys(COUNTS.split(), 0))
    pool = Pool.of(connection, project.id)
    assert pool
    _insert(pool, project, given)
    configure(pool, job)


def configure(pool: Pool, job: Job) -> None:
    """Change the settings of a job that may be running. With a list, they set its size."""
    if job != pool.job:
        pool.configure(job)
    if not job.listed:
        return
    if job.pairs < pool.tasks:
        drop_empty(pool, pool.tasks - job.pairs)
    taken = set(pool.connection.scalars(select(items.c.task).where(_own(pool, items))))
    numbered = (f"pair-{number}" for number in count(1))
    names = (name for name in numbered if name not in taken)
    _insert_tasks(pool, [Item(name) for name in islice(names, max(job.pairs - pool.tasks, 0))], {})


def add_items(pool: Pool, project: Project, given: Sequence[Item]) -> int:
    """Add those that the job lacks, so that a file may simply grow. Returns their count."""
    if pool.job.listed:
        known = {row.name: row for row in listed_items(pool.connection, project.id)}
    else:
        known = {row.task: row for row in all_items(pool.connection, project.id)}
    for item in given:
        if item.task in known and not _is_the_same(pool, item, known[item.task]):
            raise InputError(
                f"The job has other content or gold under the id {item.task!r}. Items cannot be "
                "changed: give new ones new ids, in a column `task`."
            )
    new = [item for item in given if item.task not in known]
    if any(item.machines for item in new):
        configure(pool, msgspec.structs.replace(pool.job, machines=True))
    _insert(pool, project, new)
    if pool.job.listed:
        try:
            configure(pool, msgspec.structs.replace(pool.job, listed=len(known) + len(new)))
        except ValueError as error:
            raise InputError(f"The items cannot be added: {error}.") from error
    return len(new)


def _is_the_same(pool: Pool, item: Item, row: Any) -> bool:
    sides = getattr(row, "sides", [])
    if (item.text, item.gold) != (row.text, getattr(row, "gold", {})):
        return False
    if [side.task for side in item.sides] != [side.name for side in sides]:
        return False
    media = (is_kept_as(pool, getattr(item, name), getattr(row, name)) for name in MEDIA)
    pairs = zip(item.sides, sides, strict=True)
    return all(media) and all(_is_the_same(pool, *pair) for pair in pairs)


def _insert(pool: Pool, project: Project, given: Sequence[Item]) -> None:
    everything = [each for item in given for each in (item, *item.sides)]
    sources = {getattr(item, name) for item in everything for name in MEDIA}
    addresses = {x: keep_file(pool.connection, project, x) for x in sources if isinstance(x, Path)}
    listed = [item for item in given if item.role == "listed"]
    _insert_alternatives(pool, listed, addresses)
    _insert_tasks(pool, [item for item in given if item.role != "listed"], addresses)


def _insert_tasks(pool: Pool, given: Sequence[Item], addresses: dict[Path, str]) -> None:
    if pool.job.machines:  # so that the first tasks to be answered are a random sample
        tasks = [item for item in given if item.role == "task"]
        given = random.sample(tasks, len(tasks)) + [x for x in given if x.role != "task"]
    ordered = sorted(given, key=lambda item: ROLES.index(item.role))
    sides = count(_insert_alternatives(pool, [s for x in ordered for s in x.sides], addresses))

    def row(number: int, item: Item) -> dict[str, object]:
        places = Places(number, item.role)
        places.settle(pool.job)
        pair = {name: next(sides) if item.sides else None for name in ("first", "second")}
        own = {"task": item.task, "gold": item.gold, "explanation": item.explanation}
        return msgspec.structs.asdict(places) | pair | own | _content(item, addresses)

    _insert_rows(pool, items, map(row, count(_next_number(pool, items)), ordered))
    answers: Iterable[dict[str, object]] = (
        {"task": item.task, "question": question, "machine": machine, "label": label}
        for item in given
        for (question, machine), label in item.machines.items()
    )
    _insert_rows(pool, machine_answers, answers)
    roles = Counter(item.role for item in given)
    pool.set(
        tasks=pool.tasks + roles["task"],
        golds=pool.golds + roles["gold"],
        practices=pool.practices + roles["practice"],
        untouched=pool.untouched + roles["task"] * pool.job.rationed,
    )


def _insert_alternatives(pool: Pool, given: Sequence[Item], addresses: dict[Path, str]) -> int:
    """Returns the number of the first."""

    def row(number: int, item: Item) -> dict[str, object]:
        uses = 0 if item.role == "listed" else None
        own = {"number": number, "name": item.task, "uses": uses, "draw": random.random()}
        return own | _content(item, addresses)

    start = _next_number(pool, alternatives)
    _insert_rows(pool, alternatives, map(row, count(start), given))
    return start


def _content(item: Item, addresses: dict[Path, str]) -> dict[str, str]:
    media = {name: getattr(item, name) for name in MEDIA}
    return {"text": item.text} | {name: addresses.get(x, x) for name, x in media.items()}


def _insert_rows(pool: Pool, table: Table, rows: Iterable[dict[str, object]]) -> None:
    own = (row | {"project_id": pool.project_id} for row in rows)
    while chunk := list(islice(own, ROWS_AT_ONCE)):
        pool.connection.execute(insert(table), chunk)


def _next_number(pool: Pool, table: Table) -> int:
    last = pool.connection.scalar(select(func.max(table.c.number)).where(_own(pool, table)))
    return (last or 0) + 1


def _own(pool: Pool, table: Table) -> Any:
    return table.c.project_id == pool.project_id
