"""The machines table."""

import numpy as np
import pandas as pd
from scipy.special import betaincinv

from ...constants import FEW
from .panel import Panel
from .replacement import Outcome, replacement_tests

CAN_REPLACE = 0.5  # the winning rate
RECORD = ("answers", "checked", "accuracy", "accuracy_low", "accuracy_high")
NO_MACHINES = pd.DataFrame(columns=[*RECORD, *Outcome._fields, "can_replace"]).rename_axis(
    "machine"
)


def describe_machines(
    panels: list[Panel], credits: list[np.ndarray], workers: pd.Index, epsilon: float
) -> pd.DataFrame:
    """`credits` has, for each panel, whether its answers agree with gold or people, or NaN."""
    sums = pd.concat(map(_terms, panels, credits)).groupby(level=0).sum()
    accuracy = sums["hits"] / sums["weight"]
    size = sums["weight"] ** 2 / sums["squares"]  # the effective sample size (Kish, 1965)
    # Jeffreys's interval (Brown, Cai and DasGupta, 2001).
    low, high = (
        betaincinv(size * accuracy + 0.5, size * (1 - accuracy) + 0.5, level)
        for level in (0.05, 0.95)
    )
    tests = replacement_tests(panels, epsilon)
    outcomes = pd.DataFrame([tests[each] for each in sums.index], sums.index, Outcome._fields)
    can_replace = (outcomes["winning_rate"] >= CAN_REPLACE).astype("boolean")
    table = pd.DataFrame(
        {
            "answers": sums["answers"],
            "checked": sums["checked"],
            "accuracy": accuracy,
            "accuracy_low": np.minimum(low, accuracy),
            "accuracy_high": np.maximum(high, accuracy),
            **outcomes,
            "can_replace": can_replace.mask(outcomes["people"] == 0),
        }
    )
    return table.set_axis(workers[table.index].rename("machine"))


def _terms(panel: Panel, credit: np.ndarray) -> pd.DataFrame:
    """For each answer of a machine, by machine: what it adds to the sums of their record.

    People are often sent to the tasks on which machines disagree, or give a doubtful label. So the
    checked answers are post-stratified (Holt and Smith, 1979): each stands for its machine's
    unchecked answers with the same label and as many machines behind it.
    """
    rows, question = panel.machine, panel.question
    machine, checked = panel.worker[rows], pd.Series(np.isfinite(credit[rows]))
    label = question.answer[rows]
    if question.distinct * FEW > checked.sum() / max(len(panel.by_machine), 1):
        label = np.zeros_like(label)  # too few are checked to go by each label
    strata = checked.groupby([machine, label, panel.alike(rows)[rows]])
    weight = (checked / strata.transform("mean")).fillna(0)
    terms = {
        "answers": 1,
        "checked": checked,
        "weight": weight,
        "squares": weight**2,
        "hits": weight * np.nan_to_num(credit[rows]),
    }
    return pd.DataFrame(terms).set_axis(machine)
