"""Which tasks are worth another answer: one rule for live jobs, `analyze` and `plan`."""

from dataclasses import replace

import numpy as np
import pandas as pd

from .analysis import Analysis
from .kinds import Goal, Labelling
from .kinds.base import REVIEW_BELOW

MAX_ANSWERS = 10
CHECKED_TO_STAND_ALONE = 5


def worth_another_answer(
    result: Analysis,
    target: float | None = REVIEW_BELOW,
    max_answers: int = MAX_ANSWERS,
    min_priority: float | None = None,
    width: float | None = None,
) -> pd.DataFrame:
    """The unfinished tasks, best first, each with its confidence, answers and priority.

    `target` is a label's confidence, and `width` that of a rating's 90 % interval, in its points.
    A task with several questions goes by the most urgent. Beside questions of fact, opinions only
    come along. An answer that was given unseen counts only toward `max_answers`.
    """
    workers, goal = result.workers, Goal(target, width)
    lowest = workers["accuracy_low"].where(workers["checked"] >= CHECKED_TO_STAND_ALONE).fillna(0)
    # With a prediction beside it, a lone answer has been checked.
    record = None if "predicted_from" in result.summary else lowest.to_numpy()
    seen = ~result.answers["unseen"].to_numpy()
    factual = [each for each in result.labellings if not each.question.opinion]
    parts = [_priorities(x, seen, record, goal) for x in factual or result.labellings]
    tasks = pd.concat([*parts, *(_for_a_person(each.table, goal) for each in result.unanswered)])
    tasks = tasks[(tasks["priority"] > (min_priority or 0)) & (tasks["answers"] < max_answers)]
    # Shuffled first, since ids are often in order of label.
    tasks = tasks.sort_index().sample(frac=1, random_state=0)
    tasks = tasks.sort_values("priority", ascending=False, kind="stable")
    tasks.index = result.items[tasks.index].get_level_values("task")
    return tasks[~tasks.index.duplicated()]


def _for_a_person(labels: pd.DataFrame, goal: Goal) -> pd.DataFrame:
    """Of tasks that only machines answered. Unknown confidence counts as none."""
    confidence = labels["confidence"].fillna(0)
    wanted = confidence < (goal.confidence or 1)
    if goal.width and "score" in labels:
        wanted = ~(labels["score_high"] - labels["score_low"] <= goal.width)
    priority = (1 - confidence) * wanted
    return labels[["confidence", "answers"]].assign(priority=priority)


def _priorities(
    labelling: Labelling, seen: np.ndarray, record: np.ndarray | None, goal: Goal
) -> pd.DataFrame:
    """By position among the job's items."""
    given = labelling.question
    question = given.with_only(seen[given.rows])
    labelling = replace(labelling, question=question)
    trust = labelling.confidence * ((question.answers > 0) | (question.gold >= 0))
    # A lone answer ranks by who gave it. Ranking by what it says would check some labels and not
    # others, and the model would learn each worker's confusions from a slanted sample.
    if record is not None:
        alone = ~question.checked[question.task]
        trust[question.task[alone]] = record[question.workers[question.worker[alone]]]
    columns = {
        "confidence": labelling.confidence,
        "answers": given.answers,
        "priority": question.worth(labelling, trust, goal),
    }
    return pd.DataFrame(columns, question.items)
