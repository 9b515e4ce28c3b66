"""A project: one job's name, public key and settings."""

import hmac
import secrets
from collections.abc import Callable, Iterable
from dataclasses import asdict, dataclass, field, replace
from typing import Any
from urllib.parse import urlencode, urlsplit

from sqlalchemy import Connection, bindparam, insert, select, update

from crowdtell.schema import InputError
from crowdtell.sdk_js import VARIANTS

from .database import Database
from .tables import projects

DEFAULT_URL = "http://127.0.0.1:8000"
MAX_NAME_LENGTH = 100
BY_KEYS = select(projects).where(projects.c.key.in_(bindparam("keys", expanding=True)))


@dataclass(frozen=True, slots=True)
class Project:
    """A job's settings in the store. `store.projects.create` makes one, and `named` finds it.

    id, name: its number in the store, and the name that commands take.
    key: public. It is in the page, and can only write events.
    secret: signs worker ids.
    url: where workers' browsers reach the collector.
    signed: whether a worker id needs a signature.
    origins: the sites that may send events; empty admits any.
    variants: the variants of the task that workers are divided among.
    opinions: the questions that judge no one, or "all".

    >>> from crowdtell.collector import Store
    >>> with Store("crowdtell.db") as store:
    ...     project = store.projects.create("tweets", signed=True)
    >>> project.vouches_for("ann", project.sign("ann"))
    True
    """

    id: int
    name: str
    key: str
    secret: str = field(repr=False)
    url: str = DEFAULT_URL
    signed: bool = False
    origins: list[str] = field(default_factory=list)
    variants: list[str] = field(default_factory=list)
    opinions: list[str] = field(default_factory=list)

    def sign(self, worker: str) -> str:
        return hmac.digest(self.secret.encode(), worker.encode(), "sha256").hex()[:32]

    def draw(self, purpose: str, worker: str) -> bytes:
        """Bits that a worker cannot foresee. No id holds a NUL, so they are no id's signature."""
        return hmac.digest(self.secret.encode(), f"{purpose}\0{worker}".encode(), "sha256")

    def link(self, page: str, worker: str) -> str:
        """The address of a task page for one worker, with their signature."""
        parts = urlsplit(page)
        own = urlencode({"worker": worker, "ct_sig": self.sign(worker)})
        return parts._replace(query=f"{parts.query}&{own}".lstrip("&")).geturl()

    def vouches_for(self, worker: str, signature: str | None) -> bool:
        return not self.signed or hmac.compare_digest(
            self.sign(worker).encode(), (signature or "").encode()
        )

    def takes_as_opinion(self, question: str) -> bool:
        return bool({"all", question.casefold()} & set(map(str.casefold, self.opinions)))

    def admits(self, origin: str | None) -> bool:
        """Pages that the collector itself serves need no entry in the list."""
        return not self.origins or origin in self.origins or origin == _origin(self.url)


class Projects:
    def __init__(self, database: Database) -> None:
        self._database = database

    def create(
        self, name: str, fill: Callable[[Connection, Project], None] | None = None, **settings: Any
    ) -> Project:
        """Add a project. The settings are the fields of `Project` from `url` on.

        `fill` runs in the same transaction, so that a project is never left half made.
        """
        if not (name.strip() and name.isprintable() and len(name) <= MAX_NAME_LENGTH):
            raise InputError(f"A project's name takes 1 to {MAX_NAME_LENGTH} printable characters.")
        project = Project(0, name, secrets.token_hex(8), secrets.token_hex(32), **_clean(settings))
        row = {column: value for column, value in asdict(project).items() if column != "id"}
        with self._database.write() as connection:
            if connection.scalar(select(projects.c.id).where(projects.c.name == name)):
                raise InputError(
                    f"There is already a project named {name!r}. With --replace, a hosted job "
                    "that has no answers yet is made anew."
                )
            new_id = connection.execute(insert(projects).returning(projects.c.id), row).scalar_one()
            project = replace(project, id=new_id)
            if fill:
                fill(connection, project)
        return project

    def update(self, project: Project, **settings: Any) -> Project:
        """Change settings. Running collectors follow at once."""
        if settings := _clean(settings):
            with self._database.write() as connection:
                connection.execute(update(projects).where(projects.c.id == project.id), settings)
        return self.named(project.name)

    def all(self) -> list[Project]:
        with self._database.read() as connection:
            return [Project(*row) for row in connection.execute(select(projects).order_by("id"))]

    def named(self, name: str) -> Project:
        known = {project.name: project for project in self.all()}
        if name not in known:
            others = f"It has: {', '.join(known)}." if known else "It has none yet."
            raise InputError(
                f"There is no project named {name!r} in {self._database.name}. {others}"
            )
        return known[name]

    def with_key(self, key: str) -> Project | None:
        with self._database.read() as connection:
            return by_keys(connection, [key]).get(key)


def by_keys(connection: Connection, keys: Iterable[str]) -> dict[str, Project]:
    possible = [key for key in set(keys) if key.isprintable()]  # PostgreSQL fails on a NUL
    return {row.key: Project(*row) for row in connection.execute(BY_KEYS, {"keys": possible})}


def _clean(settings: dict[str, Any]) -> dict[str, Any]:
    """Drop the settings left at None, and write addresses as browsers do."""
    given = {name: value for name, value in settings.items() if value is not None}
    if "url" in given:
        given["url"] = _origin(given["url"]) + urlsplit(given["url"].strip()).path.rstrip("/")
    if "variants" in given:
        given["variants"] = [name.lower() for name in given["variants"]]
        if unknown := set(given["variants"]) - set(VARIANTS):
            raise InputError(
                f"{min(unknown)!r} is not a variant. Choose from {', '.join(VARIANTS)}."
            )
    if "origins" in given:
        # Browsers send "null" from sandboxed frames and local files.
        given["origins"] = [name if name == "null" else _origin(name) for name in given["origins"]]
    return given


def _origin(address: str) -> str:
    try:
        parts = urlsplit(address.strip())
        host, port = (parts.hostname or "").encode("idna").decode(), parts.port
        usual_port = {"http": 80, "https": 443}[parts.scheme]
    except (KeyError, ValueError):
        host = ""
    if not host or "*" in host:
        raise InputError(f"{address!r} is not a full address, such as https://example.org.")
    host = f"[{host}]" if ":" in host else host
    return f"{parts.scheme}://{host}" + ("" if port in (None, usual_port) else f":{port}")
