"""The tables of a result, gathered from every question's labelling."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from ..job import Job
from ..kinds import Labelling
from ..kinds.base import ITEMS_SHOWN
from .machine_labels import Unanswered


def worker_columns(job: Job, labellings: list[Labelling]) -> pd.DataFrame:
    """Where several questions give the same column, each one's name is added."""
    given = [each for each in labellings if each.worker_columns]
    tables = [
        pd.DataFrame(each.worker_columns, job.workers[each.question.workers]).add_suffix(
            f"_{each.question.names[0]}" if len(given) > 1 else ""
        )
        for each in given
    ]
    return pd.concat([pd.DataFrame(index=job.workers), *tables], axis=1)


def label_table(
    job: Job, labellings: list[Labelling], unanswered: Sequence[Unanswered]
) -> pd.DataFrame:
    parts = [
        pd.DataFrame(
            {
                "label": pd.Series(each.question.decode(each.chosen), each.question.items),
                "confidence": each.confidence,
                **each.columns,
                "answers": each.question.answers,
                "needs_review": each.question.needs_review(each),
                "gold": each.question.gold >= 0,
                "opinion": each.question.opinion,
            }
        )
        for each in labellings
    ]
    parts += [each.table for each in unanswered]
    return pd.concat(parts).sort_index().set_axis(job.items)


def answer_table(
    job: Job, labels: pd.DataFrame, right: np.ndarray, unseen: np.ndarray
) -> pd.DataFrame:
    answers = job.answers
    if ITEMS_SHOWN.keys() <= {*answers}:  # a pair's `right` would clash with ours
        answers = answers.rename(columns=ITEMS_SHOWN)
    return answers.assign(
        consensus=labels["label"].array.take(job.item), right=right, unseen=unseen
    )


def right_or_wrong(job: Job, unanswered: Sequence[Unanswered]) -> np.ndarray:
    """By item, whether its label has an accuracy; a score has an error in its place."""
    exact = np.zeros(len(job.items), bool)
    for question in job.factual:
        exact[question.items] = not question.error_unit
    for each in unanswered:
        exact[each.table.index] = not each.unit
    return exact
