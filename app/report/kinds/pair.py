"""Comparisons in the report: the leaderboard."""

from typing import Any

import numpy as np
import pandas as pd

from crowdtell.estimators.analysis import Analysis
from crowdtell.estimators.kinds.pair.tasks import TIED

from ..pages import percent
from ..text import short
from .base import KindReport

MOST_ITEMS = 200
LEADERS = 3


class PairReport(KindReport):
    caveat = "A comparison counts as right if it is what many careful workers would choose most."
    accuracy_title = "Agreement"

    def audit_hint(self, options: list[str]) -> str:
        return "the name of the better item, or tie"

    def agreement_across_tasks(self) -> str:
        question = self.question
        if question.answers.max() > 1:
            return ""
        items = question.options.comparisons.pair
        answers = pd.DataFrame({"items": items, "worker": question.worker, "said": question.answer})

        def matches(*columns: str) -> int:
            """Pairs of answers that are equal in these columns, and from different workers."""
            alike, own = (answers.value_counts([*columns, *more]) for more in ([], ["worker"]))
            return int((alike**2).sum() - (own**2).sum()) // 2

        if not (met := matches("items")):
            return "No two workers met the same two items. Other pairs check each answer."
        agreed = percent(matches("items", "said") / met)
        return f"Two workers who met the same two items agreed {agreed} of the time."

    def section(self, result: Analysis) -> dict[str, Any] | None:
        ranking, comparisons = self.labelling.ranking, self.question.options.comparisons
        assert ranking is not None
        shown = ranking.iloc[:MOST_ITEMS]
        decided = self.question.answer != TIED
        chose_left = (comparisons.outcome * comparisons.side)[decided] > 0
        low, high = float(shown["score_low"].min()), float(shown["score_high"].max())
        return {
            "title": "Leaderboard",
            "low": low,
            "span": high - low,
            "rows": [
                {"item": short(item, 120), **row} for item, row in shown.to_dict("index").items()
            ],
            "unlisted": len(ranking) - len(shown),
            "groups": int(ranking["group"].max()),
            "ties": 1 - float(decided.mean()),
            "left": float(chose_left.mean()) if len(chose_left) else None,
            "own_taste": int(np.sum(self.labelling.worker_columns["own_taste"] > 0.5)),
        }

    def finding(self) -> str:
        ranking = self.labelling.ranking
        assert ranking is not None
        if (groups := ranking["group"].max()) > 1:
            return f"Ranking: {groups:,} groups that never met (ranking.csv)"
        leaders = [
            f"{short(item, 40)} ({ranks(row['rank_low'], row['rank_high'])})"
            for item, row in ranking.iloc[:LEADERS].to_dict("index").items()
        ]
        if len(ranking) > LEADERS:
            leaders.append("…")
        return f"Ranking: {', '.join(leaders)} in ranking.csv"


def ranks(best: int, worst: int) -> str:
    return f"rank {best:,}" if best == worst else f"rank {best:,} to {worst:,}"
