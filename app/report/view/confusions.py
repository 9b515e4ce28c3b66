"""Which labels are taken for which, by one worker and by the crowd."""

from collections import defaultdict
from collections.abc import Hashable
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from crowdtell.estimators.analysis.prepare.spelling import distinct_labels, label_order

from .text import short

MATRIX_LABELS = 10
MOST_MATRICES = 4
# The least rate, beyond doubt, at which a slip is the crowd's. Leaving a label out is commonest.
WIDESPREAD = {"swapped": 0.10, "missed": 0.25, "added": 0.10}


class Slip(NamedTuple):
    """A label chosen in place of the settled one. In a multi-select either may be None."""

    question: str
    settled: Hashable
    chosen: Hashable


class Confusions:
    """For each worker and slip, how often they made it and how often they could have."""

    def __init__(self, answers: pd.DataFrame, shared: np.ndarray) -> None:
        worker, self.workers = answers["worker"].factorize()
        pair, pairs = _pairs(answers, shared)
        counts = _tally(worker[shared], pair, (len(self.workers), len(pairs)))
        slips: dict[Slip, int] = {}
        occasions: dict[tuple, int] = {}  # a question, alone or with a settled label
        made, met = [], []
        for at, (question, settled, chosen) in enumerate(pairs):
            made += [
                (at, slips.setdefault(s, len(slips))) for s in _slips(question, settled, chosen)
            ]
            labels = settled if isinstance(settled, tuple) else (settled,)
            keys = [(question,), *((question, label) for label in labels)]
            met += [(at, occasions.setdefault(key, len(occasions))) for key in keys]
        self.slips, self.occasions = list(slips), occasions
        self.multi = {question for question, settled, _ in pairs if isinstance(settled, tuple)}
        self.made = counts @ _tally(*np.array(made, int).reshape(-1, 2).T, (len(pairs), len(slips)))
        self.met = counts @ _tally(
            *np.array(met, int).reshape(-1, 2).T, (len(pairs), len(occasions))
        )

    def of_workers(self, workers: pd.Index, most: int = 3) -> list[list[dict[str, Any]]]:
        """Each worker's commonest slips."""
        made, met = self._totals(self.workers)
        found = []
        for row in self.workers.get_indexer(workers):
            own, chances = _row(self.made, row), _row(self.met, row)
            top = sorted(own, key=lambda at: (-own[at], str(self.slips[at])))[:most]
            found.append(
                [
                    self._entry(at, own[at], chances) | {"crowd": made[at] / self._chances(at, met)}
                    for at in top
                ]
            )
        return found

    def of_crowd(self, workers: pd.Index, most: int = 8) -> list[dict[str, Any]]:
        """Slips that are common, shared by many workers, and more than stray errors would give."""
        made, met = self._totals(workers)
        makers = (self.made[self.workers.get_indexer(workers)] > 0).sum(axis=0)
        strays: dict[tuple, int] = defaultdict(int)
        options: dict[str, set] = defaultdict(set)
        for at, slip in enumerate(self.slips):
            strays[slip[:2]] += made[at]
            options[slip.question] |= set(slip[1:])
        found = []
        for at, slip in enumerate(self.slips):
            if made[at] < 5 or makers[at] < 3:
                continue
            entry = self._entry(at, made[at], met) | {"workers": int(makers[at])}
            rate = made[at] / entry["of"]
            least = rate - 2 * np.sqrt(rate * (1 - rate) / entry["of"])
            others = len(options[slip.question]) - 1
            stands_out = others < 2 or made[at] > 1.5 * strays[slip[:2]] / others
            if least >= WIDESPREAD[entry["how"]] and (
                stands_out or slip.question in self.multi or least > 0.2
            ):
                found.append(entry)
        return sorted(found, key=lambda entry: (-entry["times"] / entry["of"], str(entry)))[:most]

    def matrices(self, workers: pd.Index) -> list[dict[str, Any]]:
        """For single choices with few labels, the share of answers by settled and chosen label."""
        made, met = self._totals(workers)
        errors: dict[str, dict] = defaultdict(dict)
        for at, slip in enumerate(self.slips):
            if slip.question not in self.multi:
                errors[slip.question][slip[1:]] = made[at]
        found = []
        for question in sorted(errors, key=lambda q: (-sum(errors[q].values()), q)):
            totals = {
                k[1]: met[at] for k, at in self.occasions.items() if k[1:] and k[0] == question
            }
            labels = sorted({*totals, *(chosen for _, chosen in errors[question])}, key=label_order)
            if len(labels) > MATRIX_LABELS:
                continue
            rows = []
            for settled in (label for label in labels if totals.get(label)):
                times = [errors[question].get((settled, chosen), 0) for chosen in labels]
                times[at := labels.index(settled)] = totals[settled] - sum(times)
                shares = [each / totals[settled] for each in times]
                rows.append(
                    {
                        "label": short(settled),
                        "at": at,
                        "answers": totals[settled],
                        "shares": shares,
                    }
                )
            found.append(
                {
                    "question": short(question),
                    "labels": [short(x, 30) for x in labels],
                    "rows": rows,
                }
            )
            if len(found) == MOST_MATRICES:
                break
        return found

    def _totals(self, workers: pd.Index) -> tuple[dict[int, int], dict[int, int]]:
        rows = self.workers.get_indexer(workers)
        made, met = (
            dict(enumerate(table[rows].sum(axis=0).tolist())) for table in (self.made, self.met)
        )
        return made, met

    def _chances(self, at: int, met: dict[int, int]) -> int:
        question, settled, chosen = self.slips[at]
        if settled is not None:
            return met[self.occasions[question, settled]]
        belonged = met.get(self.occasions.get((question, chosen), -1), 0)
        return met[self.occasions[(question,)]] - belonged

    def _entry(self, at: int, times: int, met: dict[int, int]) -> dict[str, Any]:
        question, settled, chosen = self.slips[at]
        return {
            "how": "added" if settled is None else "missed" if chosen is None else "swapped",
            "question": short(question),
            "settled": None if settled is None else short(settled),
            "chosen": None if chosen is None else short(chosen),
            "times": times,
            "of": self._chances(at, met),
        }


def _pairs(answers: pd.DataFrame, shared: np.ndarray) -> tuple[np.ndarray, list[tuple]]:
    """A code for each shared answer's question, settled label and chosen label; and those three."""
    question = (np.zeros(len(answers), np.int8), [""])
    parts = [distinct_labels(answers["question"]) if "question" in answers else question]
    parts += [distinct_labels(answers[name]) for name in ("consensus", "label")]
    shape = [len(values) for _, values in parts]
    pair, keys = pd.factorize(np.ravel_multi_index([codes[shared] for codes, _ in parts], shape))
    columns = zip(parts, np.unravel_index(keys, shape), strict=True)
    return pair, list(
        zip(*([values[at] for at in codes] for (_, values), codes in columns), strict=True)
    )


def _slips(question: str, settled: Hashable, chosen: Hashable) -> list[Slip]:
    if not (isinstance(settled, tuple) and isinstance(chosen, tuple)):
        return [] if settled == chosen else [Slip(question, settled, chosen)]
    missed, added = set(settled) - set(chosen), set(chosen) - set(settled)
    if len(missed) == len(added) == 1:
        return [Slip(question, *missed, *added)]
    return [Slip(question, x, None) for x in missed] + [Slip(question, None, x) for x in added]


def _tally(rows: np.ndarray, columns: np.ndarray, shape: tuple[int, int]) -> sparse.csr_array:
    return sparse.csr_array((np.ones(len(rows), np.int32), (rows, columns)), shape)


def _row(table: sparse.csr_array, row: int) -> dict[int, int]:
    span = slice(*table.indptr[row : row + 2])
    return dict(zip(table.indices[span].tolist(), table.data[span].tolist(), strict=True))
