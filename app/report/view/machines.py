"""The three questions about machines: can they replace people, where not, and what that saves."""

from typing import Any

from crowdtell.estimators.analysis import Analysis
from crowdtell.estimators.kinds.base import REVIEW_BELOW

from ..text import records, short

MOST_MACHINES = 50


def machines(result: Analysis) -> dict[str, Any] | None:
    if result.machines.empty:
        return None
    table = result.machines.sort_values(["advantage", "accuracy"], ascending=False)
    table = table.assign(name=[short(name) for name in table.index])
    labels = result.labels[~result.labels["gold"]]
    own = labels[labels["answers"] == 0]
    return result.summary["machines"] | {
        "rows": records(table.head(MOST_MACHINES)),
        "count": len(table),
        "tested": bool(table["people"].any()),
        "able": list(table.loc[table["can_replace"].fillna(False), "name"]),
        "threshold": REVIEW_BELOW,
        "unknown": int(own["confidence"].isna().sum()),
        "doubtful": int(own["needs_review"].sum()),
    }
