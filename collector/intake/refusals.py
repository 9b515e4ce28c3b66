"""Why events were lately turned away. Pages may drop them, so the requester must hear."""

import logging
import time
from typing import NamedTuple

from ..store import Project

MAX_CAUSES = 10  # for each project
UNKNOWN_KEY = "No project has this key. Check data-project, and serve's --db."

log = logging.getLogger(__name__)


class Refused(NamedTuple):
    cause: str
    times: int
    last_at: float  # seconds since 1970


class Refusals:
    """Kept in memory since the start, with no worker's id. The latest come first."""

    def __init__(self) -> None:
        self._by_key: dict[str, list[Refused]] = {}
        self.unknown_keys: list[Refused] = []  # each with the key as its cause

    def latest(self, key: str) -> list[Refused]:
        return self._by_key.get(key, [])

    def note(self, project: Project, cause: str) -> None:
        message = f"Refused events for {project.name}: {cause}"
        self._by_key[project.key] = _counted(self.latest(project.key), cause, message)

    def note_unknown(self, key: str) -> None:
        message = f"Refused events with the key {key!r:.60}: {UNKNOWN_KEY}"
        self.unknown_keys = _counted(self.unknown_keys, key, message)


def _counted(before: list[Refused], cause: str, message: str) -> list[Refused]:
    now = time.time()
    if not before or before[0].last_at // 60 != now // 60:  # a line a minute at most
        log.warning("%s", message)
    times = 1 + sum(refused.times for refused in before if refused.cause == cause)
    others = [refused for refused in before if refused.cause != cause]
    return [Refused(cause, times, now), *others][:MAX_CAUSES]
