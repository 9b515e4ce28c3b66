"""The store as users open it: adding or erasing events also updates what is derived from them."""

from collections.abc import Iterable, Iterator, Sequence

import msgspec

from crowdtell.schema import Batch

from .hosted.pool import Pool
from .hosted.receive import receive
from .oversight.fits import forget_fit
from .store import EventStore, Project
from .store.append import MAX_GROUP_EVENTS
from .store.erase import erase_rows, overwrite_free_space


class Store(EventStore):
    """Projects and all that they hold. A `with` block closes it.

    db: a SQLite file's path or a PostgreSQL URL.
    create: whether to make the store if there is none.

    >>> from crowdtell.collector import Store
    >>> from crowdtell.simulator import simulate
    >>> crowd = simulate(tasks=4, workers=3, answers_per_task=2)
    >>> with Store("crowdtell.db") as store:
    ...     project = store.projects.create("trial")
    ...     new_events = store.add(project, crowd.batches())
    ...     len(list(store.answers(project)))
    8
    """

    def add(self, project: Project, trusted: Iterable[Batch]) -> int:
        """Store batches with no check of key, origin or signature. Counts the new events."""
        added = 0
        for group in _groups(trusted):
            own = [(project, msgspec.structs.replace(b, project=project.key)) for b in group]
            with self.write() as connection:
                added += sum(filter(None, receive(connection, own)))
        return added

    def erase(self, worker: str, projects: Sequence[Project]) -> int:
        """Remove a person for good, and refuse their id from now on. Counts their events."""
        events = 0
        with self.write() as connection:
            for project in projects:
                events += erase_rows(connection, project, worker)
                forget_fit(connection, project.id)
                if pool := Pool.of(connection, project.id):
                    pool.recount()
        overwrite_free_space(self)
        return events


def _groups(stream: Iterable[Batch]) -> Iterator[list[Batch]]:
    group, events = [], 0
    for batch in stream:
        group.append(batch)
        events += len(batch.events) + 1
        if events >= MAX_GROUP_EVENTS:
            yield group
            group, events = [], 0
    if group:
        yield group
