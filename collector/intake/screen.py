"""Keep out answers that a hosted job's pages could not have sent. They would be paid and used."""

from collections.abc import Iterable

from msgspec.structs import replace
from sqlalchemy import Connection

from crowdtell.schema import Batch
from crowdtell.schema.events import Answer, Label, Submit

from ..hosted.job import Job
from ..hosted.lookup import find_items
from ..hosted.participant import find_participant
from ..hosted.pool import Pool
from ..hosted.pool.record import FIND_ASSIGNMENTS
from ..hosted.showing import showing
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
    items = find_items(pool.connection, project.id, [submit.task for submit in submits])
    found = pool.run(FIND_ASSIGNMENTS, who=worker, numbers=[x.number for x in items.values()])
    outcomes = {row.number: row.outcome for row in found}
    person = find_participant(pool.connection, project, worker)

    def fault(submit: Submit) -> str | None:
        item = items.get(submit.task)
        if not item or item.role == "practice":
            return UNKNOWN_TASK
        if item.number not in outcomes or _was_opened_before(batch, pool.replaced_at):
            return NOT_GIVEN
        labels: dict[str, Label] | None = {x.question: x.label for x in submit.answers}
        if labels != job.report:
            labels = _offered(job, submit.answers)
        elif not job.not_displayed or (person and person.lost_button and not outcomes[item.number]):
            labels = None
        if labels is None:
            return UNKNOWN_ANSWER
        # The page knows neither the names of a pair's items nor the kinds of a report's labels.
        submit.answers = showing(job, item, person).answers(labels)
        return None

    faults = {submit.seq: reason for submit in submits if (reason := fault(submit))}
    rejected += [Rejected(*each) for each in faults.items()]
    batch.events = [event for event in batch.events if event.seq not in faults]


def _offered(job: Job, answers: list[Answer]) -> dict[str, Label] | None:
    """The labels by question, if the job's page could have sent them."""
    given = {(answer.question, answer.kind): answer.label for answer in answers}
    if len(answers) != len(given) or given.keys() - {(q.name, q.kind) for q in job.questions}:
        return None
    labels = {}
    for question in job.questions:
        label = given.get((question.name, question.kind), question.blank)
        if label is None or not question.accepts(label):
            return None
        labels[question.name] = label
    return labels


def _was_opened_before(batch: Batch, moment: float | None) -> bool:
    """By the collector's clock, since the page's may be wrong."""
    if not (moment and batch.sent and batch.received):
        return False
    age = batch.sent - batch.page.origin - batch.page.skew
    return batch.received - age < moment * 1000
