"""Single choices in the report."""

from typing import Any

import numpy as np
import pandas as pd

from crowdtell.estimators.preparation.spelling import label_order

from ..text import short
from .base import KindReport

MATRIX_LABELS = 10


class SingleReport(KindReport):
    def widespread_from(self, mistakes: pd.DataFrame) -> np.ndarray:
        """Higher for a mistake that is hardly commoner than the others with its true label."""
        others = len({*mistakes["true"], *mistakes["given"]}) - 1
        errors = mistakes.groupby("true")["times"].transform("sum")
        stray = (others > 1) & (mistakes["times"] * others < 1.5 * errors)
        return np.where(stray, 0.2, 0.1)

    def matrix(self, trusted: np.ndarray) -> dict[str, Any] | None:
        counts, names = self.labelling.mistakes.counts, self.labelling.mistakes.labels
        counts = counts[trusted[counts["worker"]] & (counts["times"] > 0)]
        errors = int(counts["times"][counts["true"] != counts["given"]].sum())
        used = np.union1d(counts["true"].unique(), counts["given"].unique())
        if not errors or len(used) > MATRIX_LABELS:
            return None
        order = sorted(used, key=lambda code: label_order(names[code]))
        table = counts.pivot_table("times", "true", "given", "sum", 0)
        table = table.reindex(index=order, columns=order, fill_value=0).to_numpy()
        labels = [short(names[code], 30) for code in order]
        rows = [
            {
                "label": labels[at],
                "at": at,
                "answers": int(times.sum()),
                "shares": (times / times.sum()).tolist(),
            }
            for at, times in enumerate(table)
            if times.any()
        ]
        return {"question": self.name, "labels": labels, "rows": rows, "errors": errors}
