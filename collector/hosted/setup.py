"""Put a new job and its items into the store."""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

import msgspec
from sqlalchemy import Connection, insert

from crowdtell.schema.events import Label

from ..store import Project
from .job import Job
from .pool.places import Places
from .tables import images, items, jobs

ROLES = ("practice", "task", "gold")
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
    counts = {role: sum(item.role == role for item in given) for role in ROLES}
    connection.execute(
        insert(jobs).values(
            project_id=project.id,
            settings=msgspec.json.encode(job).decode(),
            paused=False,
            tasks=counts["task"],
            golds=counts["gold"],
            practices=counts["practice"],
            untouched=counts["task"] if job.adaptive else 0,
            **dict.fromkeys(("finished", "undisplayed", "held", "spent", "received"), 0),
        )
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
        chunk = enumerate(ordered[start : start + ROWS_AT_ONCE], start + 1)
        connection.execute(insert(items), [row(*numbered) for numbered in chunk])


def _keep_image(connection: Connection, project: Project, path: Path) -> str:
    """A random name, since a file's own often gives its label away. Returns a relative address."""
    name, mimetype = secrets.token_hex(16), IMAGE_TYPES[path.suffix.lower()]
    row = {"name": name, "mimetype": mimetype, "content": path.read_bytes()}
    connection.execute(insert(images), {"project_id": project.id} | row)
    return f"{project.key}/images/{name}"
