"""Keep out answers that a hosted job's pages could not have sent. They would be paid and used."""

from collections import defaultdict
from collections.abc import Iterable

from sqlalchemy import Connection

from crowdtell.schema import Batch
from crowdtell.schema.events import Answer, Submit

from ..hosted.job import Job
from ..hosted.pool import Pool
from ..hosted.pool.record import FIND_ITEMS
from ..store import Project
from .reply import Rejected

UNKNOWN_TASK = "The job has no such task."
UNKNOWN_ANSWER = "The answers are not among the job's questions and labels."


def screen(
    connection: Connection, arrivals: Iterable[tuple[Project, Batch, list[Rejected]]]
) -> None:
    """Move each such submit from its batch to the rejected events."""
    by_project = defaultdict[int, list[tuple[Batch, list[Rejected]]]](list)
    for project, batch, rejected in arrivals:
        if not batch.page.preview:
            by_project[project.id].append((batch, rejected))
    for project_id, batches in by_project.items():
        if not (pool := Pool.of(connection, project_id)):
            continue
        own = [
            (batch, rejected, event)
            for batch, rejected in batches
            for event in batch.events
            if isinstance(event, Submit)
        ]
        tasks = [submit.task for *_, submit in own if "\0" not in submit.task]
        known = set(pool.run(FIND_ITEMS, tasks=tasks).scalars())
        for batch, rejected, submit in own:
            if submit.task not in known or not _is_offered(pool.job, submit.answers):
                reason = UNKNOWN_ANSWER if submit.task in known else UNKNOWN_TASK
                rejected.append(Rejected(submit.seq, reason))
                batch.events.remove(submit)


def _is_offered(job: Job, answers: list[Answer]) -> bool:
    given = {(answer.question, answer.kind): answer.label for answer in answers}
    if len(answers) != len(given) or given.keys() != {(q.name, q.kind) for q in job.questions}:
        return False
    pairs = [(q, given[q.name, q.kind]) for q in job.questions]
    reported = job.not_displayed and all(label == q.not_displayed for q, label in pairs)
    return reported or all(q.accepts(label) for q, label in pairs)
