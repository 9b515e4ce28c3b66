"""An analysis as the plain dicts and lists that the templates show."""

from typing import Any

from crowdtell.estimators.analysis import Analysis

from . import confusions
from .methods import methods_paragraph
from .overview import headline, next_steps
from .slips import Slips
from .tasks import agreement, shared_answers, tasks_to_review
from .text import records
from .variants import variants
from .workers import worker_rows


def describe(result: Analysis, most_workers: int | None = None) -> dict[str, Any]:
    """Everything that the report says. Workers who need attention come first."""
    shared = shared_answers(result)
    slips = Slips(result.answers, shared)
    trusted = result.workers.index[result.workers["verdict"] != "exclude"]
    view = {
        "headline": headline(result, comparable=bool(shared.any())),
        "workers": worker_rows(result, slips, most_workers),
        "review": tasks_to_review(result),
        "confused": confusions.of_crowd(slips, trusted),
        "matrices": confusions.matrices(slips, trusted),
        "agreement": agreement(result),
        "behavior": records(result.behavior),
        "variants": variants(result),
        "notes": result.notes,
    }
    return view | {"steps": next_steps(view), "methods": methods_paragraph(view, result)}
