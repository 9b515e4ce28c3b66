"""Which tasks are worth another answer."""

import pandas as pd

TARGET_CONFIDENCE = 0.9
MAX_ANSWERS = 10


def worth_another_answer(
    labels: pd.DataFrame,
    target: float | None = TARGET_CONFIDENCE,
    max_answers: int = MAX_ANSWERS,
) -> pd.DataFrame:
    """The tasks short of the target, by `priority`. `labels` is `Analysis.labels`."""
    by_task = labels.groupby(level=0, sort=False)
    tasks = by_task.agg(confidence=("confidence", "min"), answers=("answers", "max"))
    tasks["priority"] = (1 - tasks["confidence"]) / tasks["answers"].clip(lower=1)
    short = (tasks["confidence"] < (target or 0.999)) & (tasks["answers"] < max_answers)
    return tasks[short].sort_values("priority", ascending=False, kind="stable")
