"""Why events were lately turned away. Pages may drop them, so the requester must hear."""

import logging
import time
from typing import NamedTuple

from ..store import Project

MAX_CAUSES = 10  # for each project
log = logging.getLogger(__name__)


class Refused(NamedTuple):
    cause: str
    times: int
    last_at: float  # seconds since 1970


class Refusals:
    """Kept in memory since the start, with no worker's id. A wrong key counts under None."""

    def __init__(self) -> None:
        self._by_key: dict[str | None, list[Refused]] = {}

    def latest(self, key: str | None) -> list[Refused]:
        return self._by_key.get(key, [])

    def note(self, project: Project | None, cause: str) -> None:
        key, now = project.key if project else None, time.time()
        before = self.latest(key)
        if not before or before[0].last_at // 60 != now // 60:  # a line a minute at most
            log.warning("Refused events%s: %s", f" for {project.name}" if project else "", cause)
        times = 1 + sum(refused.times for refused in before if refused.cause == cause)
        others = [refused for refused in before if refused.cause != cause]
        self._by_key[key] = [Refused(cause, times, now), *others][:MAX_CAUSES]
