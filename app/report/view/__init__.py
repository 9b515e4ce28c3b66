"""An analysis as the plain dicts and lists that the templates show."""

from itertools import islice
from typing import Any

import pandas as pd

from crowdtell.estimators.analysis import Analysis
from crowdtell.estimators.kinds import Labelling
from crowdtell.estimators.spending import worth_another_answer

from ..kinds import report_on
from . import behaviors, confusions, divisions
from .agreement import agreement
from .machines import machines
from .methods import methods_paragraph
from .overview import headline, next_steps
from .tasks import tasks_to_review
from .variants import variants
from .workers import worker_rows

MOST_QUESTIONS = 50
MOST_SECTIONS = 6


def describe(
    result: Analysis, most_workers: int | None = None, more_answers: pd.DataFrame | None = None
) -> dict[str, Any]:
    """Everything that the report says. Workers who need attention come first.

    `more_answers` is from `worth_another_answer`, where the caller has it already.
    """
    more_answers = worth_another_answer(result) if more_answers is None else more_answers
    by_size = sorted(result.questions, key=lambda each: -len(each.question.task))
    largest = {each.question.name for each in by_size[:MOST_QUESTIONS]}
    shown = [each for each in result.questions if each.question.name in largest]
    factual = [each for each in shown if not each.question.opinion]
    trusted = ~result.workers["verdict"].isin(["exclude", "retrain"]).to_numpy()
    view = {
        "headline": headline(result) | {"more_answers": len(more_answers)},
        "workers": worker_rows(result, most_workers),
        "review": tasks_to_review(result),
        "confused": confusions.of_crowd(factual, trusted),
        "matrices": confusions.matrices(factual, trusted),
        "sections": _sections(shown + result.ranked_by_machines, result),
        "agreement": [agreement(each, result) for each in shown],
        "camps": divisions.camps(result),
        "groups": divisions.groups(result),
        "behavior": behaviors.effects(result.behavior),
        "variants": variants(result),
        "machines": machines(result),
        "notes": result.notes,
    }
    return view | {"steps": next_steps(view), "methods": methods_paragraph(view, result)}


def _sections(questions: list[Labelling], result: Analysis) -> list[dict[str, Any]]:
    """Those that the kinds add."""
    found = (
        section
        | {"kind": report.question.kind, "question": report.name, "finding": report.finding()}
        for report in map(report_on, questions)
        if (section := report.section(result))
    )
    return list(islice(found, MOST_SECTIONS))
