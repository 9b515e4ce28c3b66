"""What each worker of a hosted job is owed. Verdicts play no part: work that was done is paid."""

from datetime import UTC, datetime

from crowdtell.collector import Project
from crowdtell.collector.hosted.participant import everyone
from crowdtell.collector.hosted.pool import Pool
from crowdtell.schema.cells import csv_lines

COLUMNS = ("worker", "tasks", "completion_code", "joined_at", "last_seen_at", "not_displayed")


def payments_csv(pool: Pool, project: Project) -> bytes:
    rows = []
    for person in everyone(pool.connection, project):
        code, dates = person.completion_code(pool.job), (person.joined_at, person.seen_at)
        rows.append((person.worker, person.tasks, code, *map(_date, dates), person.reports))
    return csv_lines([COLUMNS, *rows])


def _date(moment: float) -> str:
    return datetime.fromtimestamp(moment, UTC).isoformat(timespec="seconds")
