"""An analysis as the plain dicts and lists that the templates show."""

from typing import Any

import numpy as np

from crowdtell.estimators.analysis import Analysis

from . import behaviors, confusions
from .methods import methods_paragraph
from .overview import headline, next_steps
from .slips import Slips
from .tasks import agreement, shared_answers, tasks_to_review
from .variants import variants
from .workers import worker_rows


def describe(result: Analysis, most_workers: int | None = None) -> dict[str, Any]:
    """Everything that the report says. Workers who need attention come first."""
    shared = shared_answers(result)
    slips = Slips(result.answers, shared)
    trusted = result.workers.index[result.workers["verdict"] != "exclude"]
    view = {
        "headline": headline(result, comparable=bool(shared.any())),
        "workers": worker_rows(result, _for_workers(result, slips, shared), most_workers),
        "review": tasks_to_review(result),
        "confused": confusions.of_crowd(slips, trusted),
        "matrices": confusions.matrices(slips, trusted),
        "agreement": agreement(result),
        "behavior": behaviors.effects(result.behavior),
        "variants": variants(result),
        "notes": result.notes,
    }
    return view | {"steps": next_steps(view), "methods": methods_paragraph(view, result)}


def _for_workers(result: Analysis, slips: Slips, shared: np.ndarray) -> Slips:
    """Where a worker answers each question only once or twice, patterns show across questions."""
    answers = result.answers
    if slips.multi:
        return Slips(answers, shared, swaps=False)  # as a verdict's reason counts them
    if "question" not in answers:
        return slips
    thin = len(answers) < 3 * len(result.workers) * answers["question"].nunique()
    return Slips(answers.drop(columns="question"), shared) if thin else slips
