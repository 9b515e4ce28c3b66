"""Keep out answers that a hosted job's pages could not have sent. They would be paid and used."""

from collections.abc import Iterable

from msgspec.structs import replace
from sqlalchemy import Connection

from crowdtell.schema import Batch
from crowdtell.schema.events import Answer, Submit

from ..hosted.job import Job
from ..hosted.participant import find_participant
from ..hosted.pool import Pool
from ..hosted.pool.record import FIND_ASSIGNMENTS, FIND_ITEMS
from ..store import Project
from .reply import Rejected

UNKNOWN_TASK = "The job has no such task."
NOT_GIVEN = "The job did not give this task to this worker."
UNKNOWN_ANSWER = "The answers are not among the job's questions and labels."


def screen(
    connection: Connection, arrivals: Iterable[tuple[Project, Batch, list[Rejected]]]
) -> None:
    """Move each such submit from its batch to the rejected events."""
    pools: dict[int, Pool | None] = {}
    for project, batch, rejected in arrivals:
        if project.id not in pools:
            pools[project.id] = Pool.of(connection, project.id)
        if (pool := pools[project.id]) and not batch.page.preview:
            # Whatever the sender says, so that no later batch can replace a stored answer.
            batch.page = replace(batch.page, hosted=True)
            _screen_batch(pool, project, batch, rejected)


def _screen_batch(pool: Pool, project: Project, batch: Batch, rejected: list[Rejected]) -> None:
    submits = [event for event in batch.events if isinstance(event, Submit)]
    if not submits:
        return
    worker, job = batch.page.worker, pool.job
    tasks = [submit.task for submit in submits if "\0" not in submit.task]
    numbers = dict(pool.run(FIND_ITEMS, tasks=tasks).all())
    found = pool.run(FIND_ASSIGNMENTS, who=worker, numbers=list(numbers.values()))
    outcomes = {row.number: row.outcome for row in found}

    def fault(submit: Submit) -> str | None:
        if (number := numbers.get(submit.task)) is None:
            return UNKNOWN_TASK
        if number not in outcomes or _was_opened_before(batch, pool.replaced_at):
            return NOT_GIVEN
        if {answer.question: answer.label for answer in submit.answers} != job.report:
            return None if _is_offered(job, submit.answers) else UNKNOWN_ANSWER
        person = find_participant(pool.connection, project, worker)
        if not job.not_displayed or (person and person.lost_button and not outcomes[number]):
            return UNKNOWN_ANSWER
        # The snippet is handed a report's labels alone, and cannot tell their kinds.
        submit.answers = [question.answer(question.not_displayed) for question in job.questions]
        return None

    faults = {submit.seq: reason for submit in submits if (reason := fault(submit))}
    rejected += [Rejected(*each) for each in faults.items()]
    batch.events = [event for event in batch.events if event.seq not in faults]


def _is_offered(job: Job, answers: list[Answer]) -> bool:
    given = {(answer.question, answer.kind): answer.label for answer in answers}
    if len(answers) != len(given) or given.keys() != {(q.name, q.kind) for q in job.questions}:
        return False
    return all(q.accepts(given[q.name, q.kind]) for q in job.questions)


def _was_opened_before(batch: Batch, moment: float | None) -> bool:
    """By the collector's clock, since the page's may be wrong."""
    if not (moment and batch.sent and batch.received):
        return False
    age = batch.sent - batch.page.origin - batch.page.skew
    return batch.received - age < moment * 1000
