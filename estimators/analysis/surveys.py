"""Whether a job is a survey, and whether its answers are more than guesses."""

import numpy as np

from ..evidence.agreement import Agreement, someone_stands_out
from ..job import Job
from ..kinds import Question
from ..kinds.survey import as_survey, is_survey
from ..kinds.survey.items import read_items
from ..phrases import some
from .opinions import USUAL

IF_GUESSED = (
    "Do not rely on their labels or scores. Check the task, and that the right columns were read."
)


def settle_survey(job: Job, declared: bool | None, notes: list[str]) -> bool:
    """Make its questions a survey's, where the user says so or the largest clearly is one.

    Answers that show neither traits nor agreement get the first of the notes.
    """
    if declared is None:
        declared = is_survey(max(job.questions, key=lambda question: len(question.task)))
        if declared:
            notes.append(
                "Read the job as a survey, as many people answered the same items and differ in "
                "their traits. No answer is wrong, and respondents are judged only on attention. "
                "Pass --no-survey if the items have right answers."
            )
    asked = job.questions if declared else job.factual
    if guessed := [each for each in asked if _looks_guessed(each, declared)]:
        names = [name for each in guessed for name in each.names if name is not None]
        where = f" to {some(names)}" if names else ""
        notes.insert(
            0, f"The answers{where} agree no more than chance, and so may be guesses. {IF_GUESSED}"
        )
    if declared:
        job.questions = [as_survey(each, job.answers.get("seconds")) for each in job.questions]
    return declared


def warning_of_guesses(notes: list[str]) -> str | None:
    """The sentence that says which answers agree no more than chance, if any do."""
    found = (note.removesuffix(IF_GUESSED).rstrip() for note in notes if note.endswith(IF_GUESSED))
    return next(found, None)


def _looks_guessed(question: Question, survey: bool) -> bool:
    if question.choices() is None:  # sets and texts may share much and seldom be equal
        return False
    classes = question.as_classes()
    task, answer, worker = classes.task, classes.answer, classes.worker
    if not Agreement.among(classes, np.ones(question.workers.max() + 1, bool)).absent:
        return False
    # Where one label is nearly always right, workers agree only by giving it.
    usual = np.bincount(question.answer).max() >= USUAL * len(answer)
    if usual or someone_stands_out(task, answer, worker):
        return False
    items = read_items(question) if survey else None
    return items is None or items.sheet.at_chance(np.ones(len(question.workers)))
