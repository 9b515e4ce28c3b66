"""Whether a job is a survey."""

from ..job import Job
from ..kinds.survey import as_survey, is_survey


def settle_survey(job: Job, declared: bool | None, notes: list[str]) -> bool:
    """Make its questions a survey's, where the user says so or the largest clearly is one."""
    if declared is None:
        declared = is_survey(max(job.questions, key=lambda question: len(question.task)))
        if declared:
            notes.append(
                "Read the job as a survey, as many people answered the same items and differ in "
                "their traits. No answer is wrong, and respondents are judged only on attention. "
                "Pass --no-survey if the items have right answers."
            )
    if declared:
        job.questions = [as_survey(each, job.answers.get("seconds")) for each in job.questions]
    return declared
