"""Empty, repeated and pasted comments. Good workers leave them too, so they are weak evidence."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from ..constants import PRIOR_ANSWERS
from ..job import Job
from ..kinds.text.words import words
from ..phrases import count

ASKED = 0.8  # where a typical worker comments on this share of tasks, comments were asked for
# The most log-odds that comments add to a worker's being careless. Neither can exclude alone.
IF_ASKED, IF_OPTIONAL = 2.0, 0.7
OWN_WORDS = 8  # from which two workers do not write the same by chance
STOCK_WORDS = 2  # up to which an optional comment, such as "no problems", may well be repeated
NOTABLE = 0.3  # of a worker's tasks, beyond what a typical worker does


class Comments(NamedTuple):
    """By worker: the log-odds that comments add to their being careless, and why, or else ""."""

    careless: np.ndarray
    evidence: np.ndarray


def read_comments(job: Job, comments: pd.DataFrame) -> Comments:
    careless, evidence = np.zeros(len(job.workers)), np.full(len(job.workers), "", object)
    comments = comments[job.workers.get_indexer(pd.Index(comments["worker"])) >= 0]
    for _, own in comments.groupby(comments.get("question", np.zeros(len(comments)))):
        tasks, faults, asked = _faults(job, own.drop_duplicates(["task", "worker"]))
        usual = faults.div(tasks.clip(1), axis=0)[tasks > 0].median()
        excess = (faults - np.outer(tasks, usual)).div(tasks + PRIOR_ANSWERS, axis=0)
        share = excess.clip(0).sum(axis=1).clip(upper=1).to_numpy()
        odds = np.where(share > NOTABLE, share, 0) * (IF_ASKED if asked else IF_OPTIONAL)
        for worker in np.flatnonzero(odds > careless):
            fault = str(excess.iloc[worker].idxmax())
            evidence[worker] = (
                f"{fault} on {faults[fault].iloc[worker]:,.0f} of {count(tasks[worker], 'task')}, "
                f"where a typical worker does so on {usual[fault]:.0%}."
            )
        careless = np.maximum(careless, odds)
    return Comments(careless, evidence)


def _faults(job: Job, comments: pd.DataFrame) -> tuple[np.ndarray, pd.DataFrame, bool]:
    """By worker, the tasks with this question, and how many had each fault; and if it was asked."""
    done = job.answers.loc[job.answers["task"].isin(comments["task"]), ["task", "worker"]]
    done = pd.concat([done, comments[["task", "worker"]]]).drop_duplicates()
    tasks = np.bincount(
        job.workers.get_indexer(pd.Index(done["worker"])), minlength=len(job.workers)
    )
    worker = job.workers.get_indexer(pd.Index(comments["worker"]))
    given = np.bincount(worker, minlength=len(tasks))
    asked = bool(np.median((given / tasks.clip(1))[tasks > 0]) >= ASKED)

    split = [words(str(text)) for text in comments["label"]]
    text, size = pd.Series(map(" ".join, split)), np.fromiter(map(len, split), int)
    repeated = pd.DataFrame({"worker": worker, "text": text}).duplicated(keep=False).to_numpy()
    shared = pd.Series(worker).groupby(text).transform("nunique").to_numpy() > 1
    pastes = pd.to_numeric(comments.get("pastes", pd.Series(0, comments.index)), errors="coerce")
    pasted = (pastes.to_numpy(float, na_value=0) > 0) | (shared & (size >= OWN_WORDS))
    faults = {
        "Left the comment empty": (tasks - given) * asked,
        "Repeated a comment": np.bincount(
            worker, repeated & (asked | (size > STOCK_WORDS)), len(tasks)
        ),
        "Pasted a comment, or gave another worker's,": np.bincount(
            worker, pasted & ~repeated, len(tasks)
        ),
    }
    return tasks, pd.DataFrame(faults), asked
