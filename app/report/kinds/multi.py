"""Multi-selects in the report."""

import numpy as np
import pandas as pd

from crowdtell.estimators.kinds.mistakes import NONE
from crowdtell.estimators.phrases import some

from .base import MOST_OPTIONS, KindReport


class MultiReport(KindReport):
    caveat = "A multi-select counts as right only if the whole set is."

    def audit_hint(self, options: list[str]) -> str:
        return f"any of {some(options, MOST_OPTIONS)}, joined by |; or [] for none"

    def widespread_from(self, mistakes: pd.DataFrame) -> np.ndarray:
        """Higher for leaving a label out, which every crowd does often."""
        return np.where(mistakes["given"] == NONE, 0.25, 0.1)
