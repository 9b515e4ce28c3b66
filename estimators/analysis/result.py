"""What `analyze` returns."""

from dataclasses import dataclass
from typing import Any

import pandas as pd


@dataclass(frozen=True)
class Analysis:
    """Everything that is known about a job.

    labels: by task, or by task and question: label, confidence, answers, needs_review.
    workers: by worker: answers, accuracy, accuracy_low, accuracy_high, verdict, reason.
    answers: the rows that counted, with `consensus`, the task's label, and `right`, the
        probability that the answer is right.
    summary: the job's figures, ready for JSON.
    notes: what was merged, skipped or left out on the way, one sentence each.
    """

    labels: pd.DataFrame
    workers: pd.DataFrame
    answers: pd.DataFrame
    summary: dict[str, Any]
    notes: list[str]
