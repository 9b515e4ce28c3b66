"""The machines table."""

import numpy as np
import pandas as pd
from scipy.special import betaincinv

from .panel import Panel
from .replacement import Outcome, replacement_tests

CAN_REPLACE = 0.5  # the winning rate
RECORD = ("answers", "checked", "accuracy", "accuracy_low", "accuracy_high")
NO_MACHINES = pd.DataFrame(columns=[*RECORD, *Outcome._fields, "can_replace"]).rename_axis(
    "machine"
)


def describe_machines(
    panels: list[Panel], right: list[np.ndarray], workers: pd.Index, epsilon: float
) -> pd.DataFrame:
    """`right` has, for each panel, whether its answers agree with gold or people, or NaN."""
    records = pd.concat(
        pd.Series(own[panel.machine], panel.worker[panel.machine])
        for panel, own in zip(panels, right, strict=True)
    ).groupby(level=0)
    hits, checked = records.sum(), records.count()
    tests = replacement_tests(panels, epsilon)
    outcomes = pd.DataFrame([tests[each] for each in hits.index], hits.index, Outcome._fields)
    low, high = (betaincinv(hits + 0.5, checked - hits + 0.5, level) for level in (0.05, 0.95))
    table = pd.DataFrame(
        {
            "answers": records.size(),
            "checked": checked,
            "accuracy": records.mean(),
            "accuracy_low": np.minimum(low, records.mean()),
            "accuracy_high": np.maximum(high, records.mean()),
            **outcomes,
            "can_replace": (outcomes["winning_rate"] >= CAN_REPLACE)
            .astype("boolean")
            .mask(outcomes["people"] == 0),
        }
    )
    return table.set_axis(workers[table.index].rename("machine"))
