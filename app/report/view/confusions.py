"""The confusions worth showing: a worker's commonest, and those of the whole crowd."""

from typing import Any

import numpy as np
import pandas as pd

from crowdtell.estimators.analysis import Analysis
from crowdtell.estimators.kinds import Labelling
from crowdtell.estimators.kinds.mistakes import NONE

from ..kinds import KindReport, report_on
from ..text import short

MOST_OF_A_WORKER = 3
MOST_OF_THE_CROWD = 8
MOST_MATRICES = 4
FEWEST_TIMES, FEWEST_WORKERS = 5, 3  # for a mistake to be the crowd's


def of_workers(result: Analysis, workers: pd.Index) -> list[list[dict[str, Any]]]:
    """Counted as a verdict's reason counts them: small questions together."""
    row_of_worker = workers.get_indexer(result.workers.index)
    found: list[list[dict[str, Any]]] = [[] for _ in workers]
    for labelling in result.labellings:
        if labelling.question.opinion:
            continue
        made, report = labelling.mistakes.of_workers(), report_on(labelling)
        made["row"] = row_of_worker[labelling.question.workers[made["worker"]]]
        made = made[made["row"] >= 0].sort_values("times", ascending=False, kind="stable")
        for mistake in made.groupby("row").head(MOST_OF_A_WORKER).to_dict("records"):
            crowd = mistake["all_times"] / mistake["all_of"]
            found[mistake["row"]].append(_entry(report, mistake) | {"crowd": crowd})
    return [sorted(own, key=lambda entry: -entry["times"])[:MOST_OF_A_WORKER] for own in found]


def of_crowd(questions: list[Labelling], trusted: np.ndarray) -> list[dict[str, Any]]:
    """Mistakes that are common beyond doubt, and made by many of the `trusted` workers."""
    found = []
    for labelling in questions:
        report = report_on(labelling)
        made = labelling.mistakes.of_crowd(trusted[labelling.question.workers])
        rate = made["times"] / made["of"]
        least = rate - 2 * np.sqrt(rate * (1 - rate) / made["of"])
        many = (made["times"] >= FEWEST_TIMES) & (made["workers"] >= FEWEST_WORKERS)
        for mistake in made[many & (least >= report.widespread_from(made))].to_dict("records"):
            found.append(_entry(report, mistake) | {"workers": mistake["workers"]})
    found.sort(key=lambda entry: (-entry["times"] / entry["of"], str(entry)))
    return found[:MOST_OF_THE_CROWD]


def matrices(questions: list[Labelling], trusted: np.ndarray) -> list[dict[str, Any]]:
    """Those of the questions with the most mistakes."""
    found = (report_on(each).matrix(trusted[each.question.workers]) for each in questions)
    return sorted(filter(None, found), key=lambda matrix: -matrix["errors"])[:MOST_MATRICES]


def _entry(report: KindReport, mistake: dict) -> dict[str, Any]:
    labels = report.labelling.mistakes.labels
    true, given = mistake["true"], mistake["given"]
    return {
        "how": "added" if true == NONE else "missed" if given == NONE else "swapped",
        "question": report.name,
        "settled": None if true == NONE else short(labels[true]),
        "chosen": None if given == NONE else short(labels[given]),
        "times": mistake["times"],
        "of": mistake["of"],
    }
