"""How often each worker took one label for another: the one count behind reasons and the report."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd

NONE = -1
KEYS = ["worker", "true", "given"]


def count_table(
    worker: np.ndarray,
    true: np.ndarray | int,
    given: np.ndarray | int,
    times: np.ndarray,
    backed: np.ndarray | None = None,
) -> pd.DataFrame:
    backed = times if backed is None else backed
    columns = {"worker": worker, "true": true, "given": given, "times": times, "backed": backed}
    return pd.DataFrame(columns).astype(np.int32)


def no_counts() -> pd.DataFrame:
    empty = np.zeros(0)
    return count_table(empty, empty, empty, empty)


@dataclass(frozen=True)
class Mistakes:
    """Checked answers, by the `worker`, the `true` label and the `given` one.

    counts: `times`, and how many of those were `backed`, which is to say that someone else gave
        the task its label. Right answers have rows too. Where an answer holds several labels,
        `given` is NONE for one left out, `true` is NONE for one added, and the row with both NONE
        counts the worker's answers.
    labels: what the codes stand for.
    swaps: of the labels left out and added, those that were one in the place of another.
    """

    counts: pd.DataFrame = field(default_factory=no_counts)
    labels: pd.Index = field(default_factory=lambda: pd.Index([]))
    swaps: pd.DataFrame = field(default_factory=no_counts)

    def of_workers(self, count: str = "times") -> pd.DataFrame:
        """Each worker's mistakes: made so many `times`, `of` so many chances; and the same for all
        workers together, as `all_times` and `all_of`."""
        counts = self.counts.assign(times=self.counts[count])
        made = counts.loc[(counts["true"] != counts["given"]) & (counts["times"] > 0)]
        return made[[*KEYS, "times"]].assign(
            of=_chances(made, counts, by_worker=True),
            all_times=made.groupby(["true", "given"])["times"].transform("sum"),
            all_of=_chances(made, counts, by_worker=False),
        )

    def of_crowd(self, workers: np.ndarray) -> pd.DataFrame:
        """The marked workers' mistakes: `times`, `of`, and by how many `workers`."""
        counts, swaps = (table[workers[table["worker"]]] for table in (self.counts, self.swaps))
        made = counts.loc[counts["true"] != counts["given"], [*KEYS, "times"]]
        if len(swaps):  # each takes the place of a label left out and one added
            undone = swaps.assign(times=-swaps["times"])
            parts = [made, swaps, undone.assign(true=NONE), undone.assign(given=NONE)]
            made = pd.concat(parts).groupby(KEYS, as_index=False)[["times"]].sum()
        made = made[made["times"] > 0]
        made = made.groupby(["true", "given"], as_index=False).agg(
            times=("times", "sum"), workers=("worker", "size")
        )
        return made.assign(of=_chances(made, counts, by_worker=False))


def _chances(made: pd.DataFrame, counts: pd.DataFrame, by_worker: bool) -> np.ndarray:
    """How often each of these mistakes could have been made, by its worker or by anyone."""
    width = np.int64(max(counts[label].to_numpy().max(initial=0) for label in KEYS[1:]) + 2)

    def key(table: pd.DataFrame, label: str) -> np.ndarray:
        first = table["worker"].to_numpy() * width if by_worker else 0
        return first + table[label].to_numpy()

    is_added = (counts["true"] == NONE) & (counts["given"] != NONE)
    met = counts["times"].mask(is_added, 0).groupby(key(counts, "true"), sort=False).sum()
    with_true, with_given = (
        met.reindex(key(made, label), fill_value=0).to_numpy() for label in ("true", "given")
    )
    # A label can be added only where it does not belong.
    return np.where(made["true"] == NONE, with_true - with_given, with_true)
