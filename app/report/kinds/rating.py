"""Ratings in the report: the scores, and how raters use the scale."""

from typing import Any

import numpy as np
import pandas as pd

from crowdtell.estimators.analysis import Analysis
from crowdtell.estimators.kinds.rating.scale import Scale

from ..text import figure, short
from .base import KindReport

AT_EACH_END = 5
MOST_RATERS = 300  # in the plot
BINS = 20


class RatingReport(KindReport):
    accuracy_title = "Close to the score"

    @property
    def scale(self) -> Scale:
        return self.question.options

    def options(self) -> list[str]:
        points = self.scale.points
        return [] if points is None else [str(label) for label in self.scale.labels_for(points)]

    def audit_hint(self, options: list[str]) -> str:
        if options:
            return super().audit_hint(options)
        return f"a number; workers gave {self.scale.low:g} to {self.scale.high:g}"

    def section(self, result: Analysis) -> dict[str, Any] | None:
        scale, scores = self.scale, pd.DataFrame(self.labelling.columns).dropna()
        counts, _ = np.histogram((scores["score"] - scale.low) / scale.range, BINS, (0, 1))
        ranked = scores.sort_values("score", ascending=False, kind="stable")
        ends = ranked.index[:AT_EACH_END].append(ranked.index[-AT_EACH_END:]).unique()
        ends_of_scale = scale.labels_for(np.array([scale.low, scale.high]))
        return {
            "title": "Scores",
            "low": scale.low,
            "high": scale.high,
            "ends": [short(label, 30) for label in ends_of_scale],
            "tolerance": scale.tolerance,
            "histogram": (counts / counts.max(initial=1)).tolist(),
            "tasks": [self._task(result, task, scores.loc[task]) for task in ends],
            "between": len(scores) - len(ends),
            **self._raters(result),
        }

    def _task(self, result: Analysis, task: int, scores: pd.Series) -> dict[str, Any]:
        item = result.items[self.question.items[task]]
        content = result.labels.loc[item].get("content") or ""
        name = item[0] if isinstance(item, tuple) else item
        values = {str(column): figure(value) for column, value in scores.items()}
        return {"task": short(name, 60), "content": short(content, 120), **values}

    def _raters(self, result: Analysis) -> dict[str, Any]:
        """Names are left out, since the dashboard stores this and a worker may be erased."""
        raters = pd.DataFrame(self.labelling.worker_columns)
        raters["verdict"] = result.workers["verdict"].to_numpy()[self.question.workers]
        raters = raters.dropna()
        usual = raters[raters["verdict"] != "exclude"]
        shown = raters.sample(min(len(raters), MOST_RATERS), random_state=0)
        reach = max(raters["bias"].abs().max(), self.scale.range / 8)
        x, y = (shown["bias"] / reach).round(3), np.log2(shown["spread"]).clip(-1, 1).round(3)
        return {
            "reach": float(reach),
            "raters": list(map(list, zip(x.tolist(), y.tolist(), shown["verdict"], strict=True))),
            "biases": [figure(usual["bias"].quantile(level)) for level in (0.05, 0.95)],
            "noise": figure(usual["noise"].median()),
        }
