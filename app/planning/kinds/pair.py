"""Comparisons are planned by how well they rank the items.

The pilot shows how far the items differ, and how much one answer tells about them. The reliability
of the scores then grows with the answers (Spearman, 1910; Brown, 1910). For normal scores with a
correlation r to the truth, Kendall's tau is 2 / pi * arcsin(r) (Greiner, 1909).
"""

import numpy as np
import pandas as pd

from crowdtell.estimators.analysis import analyze
from crowdtell.estimators.kinds.intervals import Z_90
from crowdtell.schema import InputError
from crowdtell.simulator import Scenario, simulate

from ..curves import MOST_FIXED, Size, multiples_up_to
from .base import Planner

LEAST_RELIABILITY = 0.5  # below it, the spread of a pilot's scores is mostly noise


class Pair(Planner):
    title = "Share of item pairs ranked in the right order"
    repeats_tasks = False
    assumption = (
        "It is for the pilot's items, compared at random, with workers and prompts that grow in "
        "number with the answers."
    )

    def from_scenario(self, scenario: Scenario, size: Size, seed: int) -> pd.DataFrame:
        return self.from_pilot(simulate(scenario, seed).answers, size, seed)

    def from_pilot(self, pilot: pd.DataFrame, size: Size, seed: int) -> pd.DataFrame:
        ranking = analyze(pilot).ranking
        explained = (ranking["score"] ** 2).mean()
        error = (((ranking["score_high"] - ranking["score_low"]) / (2 * Z_90)) ** 2).mean()
        if (
            ranking["group"].nunique() > 1
            or not explained / (explained + error) > LEAST_RELIABILITY
        ):
            raise InputError(
                "The pilot does not show how far its items differ, so no plan can be made from it. "
                "Collect more comparisons, and link every item to the others."
            )
        multiples = multiples_up_to(MOST_FIXED)
        signal_to_noise = explained / error * multiples.to_numpy() * size.tasks / len(pilot)
        correlation = np.sqrt(signal_to_noise / (1 + signal_to_noise))
        return pd.DataFrame({"crowdtell": 0.5 + np.arcsin(correlation) / np.pi}, multiples)
