"""Put a job and its items into the store."""

import secrets
import time
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import msgspec
from sqlalchemy import Connection, delete, func, insert, select

from crowdtell.schema import InputError
from crowdtell.schema.events import Label

from ..store import Project
from .job import Job
from .participant import everyone
from .pool import Pool
from .pool.places import Places
from .tables import assignments, images, items, jobs, participants

ROLES = ("practice", "task", "gold")
COUNTS = "tasks golds practices untouched finished undisplayed held spent received"
ROWS_AT_ONCE = 5000
IMAGE_TYPES = {
    ".avif": "image/avif",
    ".gif": "image/gif",
    ".jpeg": "image/jpeg",
    ".jpg": "image/jpeg",
    ".png": "image/png",
    ".svg": "image/svg+xml",
    ".webp": "image/webp",
}


@dataclass(frozen=True, slots=True)
class Item:
    task: str
    text: str = ""
    image: str | Path = ""  # an address, or a file to keep in the store
    role: str = "task"
    gold: dict[str, Label] = field(default_factory=dict)  # by question
    explanation: str = ""


def host(connection: Connection, project: Project, job: Job, given: Sequence[Item]) -> None:
    """This takes the place of any job of the project that no one has begun."""
    if earlier := Pool.of(connection, project.id):
        begun = [person.worker for person in everyone(connection, project) if person.has_begun]
        if earlier.received or begun:
            who = f", such as {begun[0]!r}" if begun else ""
            raise InputError(f"Workers have begun {project.name!r}{who}, so it cannot be replaced.")
        for table in (assignments, participants, items, images, jobs):
            connection.execute(delete(table).where(table.c.project_id == project.id))
    row = {"project_id": project.id, "settings": msgspec.json.encode(job).decode(), "paused": False}
    row["replaced_at"] = time.time() if earlier else None
    connection.execute(insert(jobs), row | dict.fromkeys(COUNTS.split(), 0))
    pool = Pool.of(connection, project.id)
    assert pool
    _insert(pool, project, given)


def add_items(pool: Pool, project: Project, given: Sequence[Item]) -> int:
    """Add those that the job lacks, so that a file may simply grow. Returns their count."""
    query = select(items).where(items.c.project_id == project.id)
    known = {row.task: row for row in pool.connection.execute(query)}
    for item in given:
        if item.task in known and not _is_the_same(pool, item, known[item.task]):
            raise InputError(
                f"The job has other content or gold under the id {item.task!r}. Items cannot be "
                "changed: give new ones new ids, in a column `task`."
            )
    new = [item for item in given if item.task not in known]
    _insert(pool, project, new)
    return len(new)


def _is_the_same(pool: Pool, item: Item, row: Any) -> bool:
    if (item.text, item.gold) != (row.text, row.gold):
        return False
    if isinstance(item.image, str):
        return item.image == row.image
    own = images.c.project_id == pool.project_id, images.c.name == row.image.rpartition("/")[2]
    return item.image.read_bytes() == pool.connection.scalar(select(images.c.content).where(*own))


def _insert(pool: Pool, project: Project, given: Sequence[Item]) -> None:
    connection, job = pool.connection, pool.job
    last = connection.scalar(
        select(func.max(items.c.number)).where(items.c.project_id == project.id)
    )
    files = {item.image for item in given if isinstance(item.image, Path)}
    addresses = {path: _keep_image(connection, project, path) for path in files}

    def row(number: int, item: Item) -> dict[str, object]:
        places = Places(number, item.role)
        places.settle(job)
        return msgspec.structs.asdict(places) | {
            "project_id": project.id,
            "task": item.task,
            "text": item.text,
            "image": addresses[item.image] if isinstance(item.image, Path) else item.image,
            "gold": item.gold,
            "explanation": item.explanation,
        }

    ordered = sorted(given, key=lambda item: ROLES.index(item.role))
    for start in range(0, len(ordered), ROWS_AT_ONCE):
        chunk = enumerate(ordered[start : start + ROWS_AT_ONCE], (last or 0) + start + 1)
        connection.execute(insert(items), [row(*numbered) for numbered in chunk])
    roles = Counter(item.role for item in given)
    pool.set(
        tasks=pool.tasks + roles["task"],
        golds=pool.golds + roles["gold"],
        practices=pool.practices + roles["practice"],
        untouched=pool.untouched + roles["task"] * job.rationed,
    )


def _keep_image(connection: Connection, project: Project, path: Path) -> str:
    """A random name, since a file's own often gives its label away. Returns a relative address."""
    name, mimetype = secrets.token_hex(16), IMAGE_TYPES[path.suffix.lower()]
    row = {"name": name, "mimetype": mimetype, "content": path.read_bytes()}
    connection.execute(insert(images), {"project_id": project.id} | row)
    return f"{project.key}/images/{name}"
