"""Keep out answers that a hosted job's pages could not have sent. They would be paid and used."""

from collections import defaultdict
from collections.abc import Iterable

from msgspec.structs import replace
from sqlalchemy import Connection

from crowdtell.schema import Batch
from crowdtell.schema.events import Answer, Label, Submit

from ..hosted.job import Job
from ..hosted.lookup import find_items
from ..hosted.pool import Pool
from ..hosted.pool.assigned import find_assignments
from ..hosted.showing import showing
from ..store import Project
from .reply import Rejected

UNKNOWN_TASK = "The job has no such task."
NOT_GIVEN = "The job did not give this task to this worker."
UNKNOWN_ANSWER = "The answers are not among the job's questions and labels."
TOO_LATE = "The time for this task ran out, and the job may buy no more answers."

Screened = tuple[Project, Batch, list[Rejected]]


def screen(connection: Connection, arrivals: Iterable[Screened]) -> None:
    """Move each such submit from its batch to the rejected events."""
    by_project = defaultdict(list)
    for arrival in arrivals:
        project, batch, _ = arrival
        if not batch.page.preview:
            by_project[project.id].append(arrival)
    for project_id, own in by_project.items():
        if pool := Pool.of(connection, project_id):
            _screen_job(pool, own)


def _screen_job(pool: Pool, arrivals: list[Screened]) -> None:
    project, submits = arrivals[0][0], []
    for _, batch, rejected in arrivals:
        if not batch.page.hosted:  # so that no later batch can replace a stored answer
            batch.page = replace(batch.page, hosted=True)
        submits += [(batch, rejected, event) for event in batch.events if type(event) is Submit]
    checker = Checker(pool, project, [(batch.page.worker, s.task) for batch, _, s in submits])
    for batch, rejected, submit in submits:
        if reason := checker.fault(batch, submit):
            rejected.append(Rejected(submit.seq, reason))
            batch.events = [event for event in batch.events if event.seq != submit.seq]


class Checker:
    """For the submits of one job that arrived together, given by worker and task."""

    def __init__(self, pool: Pool, project: Project, keys: list[tuple[str, str]]) -> None:
        self._pool, self._project, self._report = pool, project, pool.job.report
        self._assignments = find_assignments(pool, keys)
        pairs = [each.task for each in self._assignments.values() if each.is_pair]
        self._pairs = find_items(pool.connection, project.id, pairs) if pairs else {}
        self._late: set[tuple[str, str]] = set()  # those that were let in

    def fault(self, batch: Batch, submit: Submit) -> str | None:
        """Why the submit is refused. If it is not, its answers are written as the job asks them."""
        job, key = self._pool.job, (batch.page.worker, submit.task)
        if not (assignment := self._assignments.get(key)):
            return UNKNOWN_TASK
        if not assignment.given or _was_opened_before(batch, self._pool.replaced_at):
            return NOT_GIVEN
        labels: dict[str, Label] | None = {x.question: x.label for x in submit.answers}
        if labels != self._report:
            labels = _offered(job, submit.answers)
        elif not (job.not_displayed and assignment.may_report):
            labels = None
        if labels is None:
            return UNKNOWN_ANSWER
        if assignment.lapsed and key not in self._late:
            if len(self._late) >= self._pool.unspent:
                return TOO_LATE
            self._late.add(key)
        # The page knows neither the names of a pair's items nor the kinds of a report's labels.
        shown = showing(job, self._pairs.get(submit.task), self._project, assignment.worker)
        submit.answers = shown.answers(labels)
        return None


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
