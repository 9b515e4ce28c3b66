"""A survey in the report: the usual indices of careless responding, by verdict."""

from typing import Any

import pandas as pd

from crowdtell.estimators.analysis import Analysis

from ..text import figure
from .base import KindReport

INDICES = {
    "longstring": ("Longstring", "the longest run of one answer"),
    "variability": ("Response variability", "the standard deviation of their answers"),
    "mahalanobis": ("Mahalanobis distance", "squared, from the mean respondent"),
    "even_odd": ("Even-odd consistency", "between the halves of each scale"),
    "synonyms": ("Synonym consistency", "over pairs of items that correlate above 0.6"),
    "total_seconds": ("Seconds in all", ""),
    "fastest_page": ("Fastest page", "as a share of its median time"),
}


class SurveyReport(KindReport):
    def section(self, result: Analysis) -> dict[str, Any] | None:
        indices = pd.DataFrame(self.labelling.worker_columns).dropna(axis=1, how="all")
        excluded = (result.workers["verdict"] == "exclude").to_numpy()[self.question.workers]

        def quantiles(values: pd.Series) -> list[float | None]:
            return [figure(values.quantile(level)) for level in (0.5, 0.05, 0.95)]

        rows = [
            {
                "title": INDICES[str(name)][0],
                "meaning": INDICES[str(name)][1],
                "groups": [quantiles(values[~excluded]), quantiles(values[excluded])],
            }
            for name, values in indices.items()
        ]
        sizes = [int((~excluded).sum()), int(excluded.sum())]
        rules = list(result.summary["rules"])
        return {"title": "Careless responding", "indices": rows, "sizes": sizes, "rules": rules}
