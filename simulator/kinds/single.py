"""One label of several."""

from typing import Any

import numpy as np
import pandas as pd

from .choice import Choice


class Single(Choice):
    NAME = "single"
    LOWEST_GUESS = 0
    FIELDS = "input[type=radio], select"

    def draw_truth(self, rng: np.random.Generator) -> np.ndarray:
        return rng.choice(len(self.shares), (self.scenario.tasks, 1), p=self.shares)

    def labels(self, codes: np.ndarray) -> pd.Index:
        return pd.Index(self.options).take(codes[:, 0])

    def perceive(
        self, truth: np.ndarray, error: np.ndarray, wrong: np.ndarray, rng: np.random.Generator
    ) -> np.ndarray:
        return np.where(rng.random(truth.shape) < error, wrong, truth)

    @classmethod
    def recognizes(cls, pilot: pd.DataFrame) -> bool:
        return True

    @staticmethod
    def settings_like(pilot: pd.DataFrame) -> dict[str, Any]:
        counts = pilot.groupby(["task", pilot["label"].astype(str)], observed=True).size()
        leading = counts == counts.groupby("task", observed=True).transform("max")
        return {"labels": leading.groupby("label").sum() + 0.5}
