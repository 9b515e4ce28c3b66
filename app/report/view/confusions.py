"""The confusions worth showing: a worker's commonest, and those of the whole crowd."""

from dataclasses import replace
from itertools import islice
from math import ceil
from typing import Any

import numpy as np
import pandas as pd

from crowdtell.estimators.analysis import Analysis
from crowdtell.estimators.kinds import Labelling
from crowdtell.estimators.kinds.mistakes import NONE, Mistakes

from ..kinds import KindReport, report_on
from ..text import short

MOST_OF_A_WORKER = 3
MOST_OF_THE_CROWD = 8
MOST_CHECKED = 30  # of a question's commonest mistakes
MOST_MATRICES = 4
FEWEST_TIMES, FEWEST_WORKERS = 5, 3  # for a mistake to be the crowd's
WORST_SHARE, FEWEST_WORST = 0.25, 2  # of those who made it, without whom it must still be common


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
    found: list[dict[str, Any]] = []
    for labelling in questions:
        report, own = report_on(labelling), trusted[labelling.question.workers]
        made = labelling.mistakes.of_crowd(own)
        rate = made["times"] / made["of"]
        least = rate - 2 * np.sqrt(rate * (1 - rate) / made["of"])
        many = (made["times"] >= FEWEST_TIMES) & (made["workers"] >= FEWEST_WORKERS)
        made = made.assign(rate=rate, common=report.widespread_from(made))
        clear = made[many & (least >= made["common"])]
        shared = (
            _entry(report, mistake) | {"workers": mistake["workers"]}
            for mistake in clear.nlargest(MOST_CHECKED, "rate").to_dict("records")
            if _rate_without_worst(labelling.mistakes, own, mistake) >= mistake["common"]
        )
        found += islice(shared, MOST_OF_THE_CROWD)
    found.sort(key=lambda entry: (-entry["times"] / entry["of"], str(entry)))
    return found[:MOST_OF_THE_CROWD]


def _rate_without_worst(mistakes: Mistakes, trusted: np.ndarray, mistake: dict) -> float:
    """The worst are the workers who made it most often beyond the crowd's rate."""
    true, given = mistake["true"], mistake["given"]

    def by_worker(rows: pd.DataFrame) -> np.ndarray:
        return np.bincount(rows["worker"], rows["times"], len(trusted))

    def same(table: pd.DataFrame) -> pd.DataFrame:
        return table[(table["true"] == true) & (table["given"] == given)]

    counts = mistakes.counts[mistakes.counts["true"].isin([true, given, NONE])]
    times = by_worker(same(counts)) + by_worker(same(mistakes.swaps))
    excess = times - mistake["rate"] * by_worker(counts[counts["true"] == true])
    makers = np.flatnonzero(trusted & (times > 0))
    worst_first = makers[np.argsort(-excess[makers], kind="stable")]
    rest = trusted.copy()
    rest[worst_first[: max(ceil(WORST_SHARE * len(makers)), FEWEST_WORST)]] = False
    left = same(replace(mistakes, counts=counts).of_crowd(rest))
    return float(left["times"].sum() / max(left["of"].sum(), 1))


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
