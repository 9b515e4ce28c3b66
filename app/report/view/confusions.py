"""The confusions worth showing: a worker's commonest, and those of the whole crowd."""

import heapq
import math
from collections import Counter, defaultdict
from collections.abc import Hashable
from typing import Any

import pandas as pd

from crowdtell.estimators.preparation.spelling import label_order

from .slips import Counts, Slip, Slips
from .text import short

MOST_OF_A_WORKER = 3
MOST_OF_THE_CROWD = 8
MOST_MATRICES = 4
MATRIX_LABELS = 10
# The least rate, beyond doubt, at which a slip is the crowd's. Leaving a label out is commonest.
WIDESPREAD = {"swapped": 0.10, "missed": 0.25, "added": 0.10}


def of_workers(slips: Slips, workers: pd.Index) -> list[list[dict[str, Any]]]:
    crowd = slips.of_all(slips.workers)
    order = {slip: at for at, slip in enumerate(sorted(crowd.made, key=str))}

    def commonest(own: Counts) -> list[dict[str, Any]]:
        top = heapq.nsmallest(MOST_OF_A_WORKER, own.made, key=lambda s: (-own.made[s], order[s]))
        return [_entry(s, own) | {"crowd": crowd.made[s] / crowd.chances(s)} for s in top]

    return [commonest(own) for own in slips.of_each(workers)]


def of_crowd(slips: Slips, workers: pd.Index) -> list[dict[str, Any]]:
    """Slips that are common, made by many workers, and more than stray errors would give."""
    crowd, makers = slips.of_all(workers), slips.makers(workers)
    errors: Counter[tuple] = Counter()
    options: dict[str, set] = defaultdict(set)
    for slip, times in crowd.made.items():
        errors[slip.question, slip.settled] += times
        options[slip.question] |= {slip.settled, slip.chosen}
    found = []
    for slip, times in crowd.made.items():
        if times < 5 or makers[slip] < 3:
            continue
        entry: dict[str, Any] = _entry(slip, crowd) | {"workers": makers[slip]}
        rate = times / entry["of"]
        least = rate - 2 * math.sqrt(rate * (1 - rate) / entry["of"])
        others = len(options[slip.question]) - 1
        stray = others > 1 and times < 1.5 * errors[slip.question, slip.settled] / others
        if least >= (
            0.2 if stray and slip.question not in slips.multi else WIDESPREAD[entry["how"]]
        ):
            found.append(entry)
    found.sort(key=lambda entry: (-entry["times"] / entry["of"], str(entry)))
    return found[:MOST_OF_THE_CROWD]


def matrices(slips: Slips, workers: pd.Index) -> list[dict[str, Any]]:
    """For single choices with few labels, the share of answers by settled and chosen label."""
    crowd = slips.of_all(workers)
    errors: Counter[str] = Counter()
    options = defaultdict(set)
    for slip, times in crowd.made.items():
        errors[slip.question] += times
        options[slip.question].add(slip.chosen)
    for question, settled in crowd.met:
        options[question].add(settled)
    few = [q for q in errors if q not in slips.multi and len(options[q] - {None}) <= MATRIX_LABELS]
    worst = sorted(few, key=lambda question: (-errors[question], str(question)))[:MOST_MATRICES]
    return [_matrix(crowd, q, sorted(options[q] - {None}, key=label_order)) for q in worst]


def _matrix(crowd: Counts, question: str, labels: list[Hashable]) -> dict[str, Any]:
    rows = []
    for at, settled in enumerate(labels):
        if answers := crowd.met.get((question, settled)):
            times = [crowd.made.get(Slip(question, settled, chosen), 0) for chosen in labels]
            times[at] = answers - sum(times)
            shares = [each / answers for each in times]
            rows.append(
                {"label": short(settled, 30), "at": at, "answers": answers, "shares": shares}
            )
    return {"question": short(question), "labels": [short(x, 30) for x in labels], "rows": rows}


def _entry(slip: Slip, counts: Counts) -> dict[str, Any]:
    question, settled, chosen = slip
    return {
        "how": "added" if settled is None else "missed" if chosen is None else "swapped",
        "question": short(question),
        "settled": None if settled is None else short(settled),
        "chosen": None if chosen is None else short(chosen),
        "times": counts.made[slip],
        "of": counts.chances(slip),
    }
