"""The variants of a task, side by side."""

from typing import Any

from crowdtell.estimators.analysis import Analysis

from ..text import records, short

MOST_VARIANTS = 12
MILESTONES = (100, 50, 20, 10, 5, 1)
NEEDED = ["task", "question", "worker", "label", "kind", "left_item", "right_item"]
NEEDED += ["variant", "seconds", "submitted_at"]


def variants(result: Analysis) -> dict[str, Any] | None:
    answers = result.answers
    if "variant" not in answers or not 2 <= answers["variant"].nunique() <= MOST_VARIANTS:
        return None
    from crowdtell.estimators.intervention.burden import compare_variants

    questions = len(result.labels) / len(result.labels.index.unique(0))
    typical = answers.groupby(["variant", "worker"], observed=True).size().median() / questions
    stay = next(tasks for tasks in MILESTONES if tasks <= max(typical, 1))
    burden = compare_variants(answers[[name for name in NEEDED if name in answers]], stay=stay)
    rows, paired = burden.variants.reset_index(), burden.paired
    return {
        "stay": stay,
        "rows": records(rows.assign(variant=rows["variant"].map(short))),
        "paired": records(
            paired.assign(first=paired["first"].map(short), second=paired["second"].map(short))
        ),
    }
