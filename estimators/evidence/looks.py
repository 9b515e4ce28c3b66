"""Answers that were given without revealing the task's concealed content."""

from typing import NamedTuple

import numpy as np
from scipy.special import betainc

from crowdtell.schema.kinds import is_report

from ..constants import FAIR_SHARE
from ..encoding import codes, compact
from ..job import Job
from ..sets import distinct_labels


class Looks(NamedTuple):
    """`unseen` is by answer. By worker: how many were unseen, `of` how many on which that shows."""

    unseen: np.ndarray
    times: np.ndarray
    of: np.ndarray

    def usually_unseen(self) -> np.ndarray:
        """By worker, the probability that they answer most tasks without a look."""
        return (1 - betainc(1 + self.times, 3 + self.of - self.times, 0.5)) * (self.times > 0)


def read_looks(job: Job) -> Looks:
    answers, workers = job.answers, len(job.workers)
    if "views" not in answers:
        return Looks(np.zeros(len(answers), bool), *np.zeros((2, workers)))
    views = answers["views"].to_numpy(float, na_value=np.nan)
    recorded = np.isfinite(views)
    if "lost_events" in answers:
        recorded &= ~(answers["lost_events"].to_numpy(float, na_value=0) > 0)
    if "variant" in answers:
        recorded &= ~answers["variant"].isin(["none"]).to_numpy()
    blind = np.flatnonzero(recorded & (views == 0))
    # Content that does not load leaves nothing to reveal.
    label, labels = distinct_labels(answers["label"].iloc[blind])
    reports = [is_report(list(each) if isinstance(each, tuple) else str(each)) for each in labels]
    recorded[blind] = ~np.array(reports, bool)[label]
    question = codes(answers["question"])[0] if "question" in answers else np.zeros_like(job.worker)
    recorded &= _needs_a_look(question, job.worker, recorded, recorded & (views > 0))[question]
    unseen = recorded & (views == 0)
    return Looks(unseen, np.bincount(job.worker, unseen), np.bincount(job.worker, recorded))


def _needs_a_look(
    question: np.ndarray, worker: np.ndarray, recorded: np.ndarray, seen: np.ndarray
) -> np.ndarray:
    """By question: whether a fair share of its workers usually look."""
    workers = int(worker.max()) + 1
    pair, pairs = compact(question * workers + worker, (int(question.max()) + 1) * workers)
    answers = np.bincount(pair, recorded)
    lookers = np.bincount(pairs // workers, np.bincount(pair, seen) > answers / 2)
    return lookers >= FAIR_SHARE * np.bincount(pairs // workers, answers > 0).clip(1)
