"""What each worker of a hosted job is owed. Verdicts play no part: work that was done is paid."""

import csv
from datetime import UTC, datetime
from io import StringIO

from crowdtell.collector import Project
from crowdtell.collector.hosted.participant import everyone
from crowdtell.collector.hosted.pool import Pool
from crowdtell.schema.cells import write_cell


def payments_csv(pool: Pool, project: Project) -> str:
    text = StringIO()
    table = csv.writer(text, lineterminator="\n")
    table.writerow(["worker", "tasks", "completion_code", "joined_at", "last_seen_at"])
    for person in everyone(pool.connection, project):
        times = _date(person.joined_at), _date(person.seen_at)
        row = person.worker, person.tasks, person.completion_code(pool.job), *times
        table.writerow(map(write_cell, row))
    return text.getvalue()


def _date(moment: float) -> str:
    return datetime.fromtimestamp(moment, UTC).isoformat(timespec="seconds")
