"""The id of each project's latest batch, without an index that ingest would have to keep."""

from sqlalchemy import Connection, func, select

from crowdtell.collector.store.tables import batches

WINDOW = 5000


class LatestBatches:
    def __init__(self) -> None:
        self._known: dict[int, tuple[int, int]] = {}  # searched up to, and found

    def of(self, connection: Connection, project_id: int) -> int:
        """0 if the project has none."""
        searched, found = self._known.get(project_id, (0, 0))
        last = connection.scalar(select(func.max(batches.c.id))) or 0
        start = max(searched, last - WINDOW)
        # `+ 0` keeps the planner on the range of ids, off the project's whole index.
        recent = select(batches.c.id).where(
            batches.c.id > start, batches.c.project_id + 0 == project_id
        )
        latest = connection.scalar(recent.order_by(batches.c.id.desc()).limit(1))
        if latest is None and start > searched:
            anywhere = select(func.max(batches.c.id + 0)).where(batches.c.project_id == project_id)
            latest = connection.scalar(anywhere)
        self._known[project_id] = last, latest or found
        return latest or found
