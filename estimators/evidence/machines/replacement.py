"""The alternative annotator test (Calderon, Reichart and Dror, ACL 2025).

Each person in turn is left out, and they and the machine are scored against the remaining people.
"""

from collections import defaultdict
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import stdtr

from .panel import Panel

EPSILON = 0.1  # the allowance for a machine being cheaper; the paper's for crowd workers
FEWEST_TASKS = 30  # that a person shares with the machine and another person
LEVEL = 0.05
TIE = 1e-9


class Outcome(NamedTuple):
    """The people compared, the share of them whom the machine beats, and its mean win rate."""

    people: int = 0
    winning_rate: float = np.nan
    advantage: float = np.nan


def replacement_tests(panels: list[Panel], epsilon: float) -> dict[int, Outcome]:
    """By machine, over all questions together."""
    leads = defaultdict(list)
    for panel in panels:
        for machine, rows in panel.by_machine.items():
            leads[machine].append(_leads(panel, rows))
    return {machine: _test(pd.concat(own), epsilon) for machine, own in leads.items()}


def _leads(panel: Panel, rows: np.ndarray) -> pd.DataFrame:
    """For each person's answer, by how much it beats the machine's answer to the same task."""
    question, counted, values = panel.question, panel.independent, panel.values
    if values is not None:
        counted, rows = counted & np.isfinite(values), rows[np.isfinite(values[rows])]
    of_machine = np.full(question.tasks, -1)
    of_machine[question.task[rows]] = rows
    people = panel.by_task(counted)
    own = np.flatnonzero(counted & ((people > 1) & (of_machine >= 0))[question.task])
    task = question.task[own]
    if values is None:
        votes = panel.alike(counted)
        same = question.answer[own] == question.answer[of_machine[task]]
        lead = (votes[own] - 1) - (votes[of_machine[task]] - same)
    else:
        # The nearer to the others' mean, the smaller the root mean squared difference from them.
        total = panel.by_task(np.where(counted, values, 0))[task]
        others = (total - values[own]) / (people[task] - 1)
        lead = abs(values[of_machine[task]] - others) - abs(values[own] - others)
    return pd.DataFrame({"person": panel.worker[own], "lead": np.sign(lead) * (abs(lead) > TIE)})


def _test(leads: pd.DataFrame, epsilon: float) -> Outcome:
    table = (
        leads.assign(won=leads["lead"] <= 0)
        .groupby("person")
        .agg(tasks=("lead", "size"), lead=("lead", "mean"), sd=("lead", "std"), won=("won", "mean"))
        .query("tasks >= @FEWEST_TASKS")
    )
    if table.empty:
        return Outcome()
    t = (table["lead"] - epsilon) * np.sqrt(table["tasks"]) / table["sd"].clip(TIE)
    passed = _benjamini_yekutieli(stdtr(table["tasks"].to_numpy() - 1, t.to_numpy()))
    return Outcome(len(table), passed / len(table), float(table["won"].mean()))


def _benjamini_yekutieli(p_values: np.ndarray) -> int:
    """How many of the hypotheses are rejected (Benjamini and Yekutieli, 2001)."""
    ranks = np.arange(1, len(p_values) + 1)
    limits = LEVEL * ranks / len(ranks) / (1 / ranks).sum()
    return int(ranks[np.sort(p_values) <= limits].max(initial=0))
