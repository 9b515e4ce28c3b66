"""What each worker of a hosted job is owed. Verdicts play no part: work that was done is paid."""

from datetime import UTC, datetime

from crowdtell.collector import Project
from crowdtell.collector.hosted.participant import everyone
from crowdtell.collector.hosted.pool import Pool
from crowdtell.schema.cells import csv_lines

COLUMNS = ("worker", "tasks", "completion_code", "joined_at", "last_seen_at", "not_displayed")


def payments_csv(pool: Pool, project: Project) -> bytes:
    rows = [
        (
            p.worker,
            p.tasks,
            p.completion_code(pool.job),
            *map(_date, (p.joined_at, p.seen_at)),
            p.reports,
        )
        for p in everyone(pool.connection, project)
    ]
    return csv_lines([COLUMNS, *rows])


def _date(moment: float) -> str:
    return datetime.fromtimestamp(moment, UTC).isoformat(timespec="seconds")
