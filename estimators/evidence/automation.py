"""Signs that a program gave the answers. They are evidence to look into, never a verdict."""

import numpy as np
import pandas as pd

from crowdtell.schema.columns import WARNING

from ..job import Job
from ..phrases import count
from .looks import Looks
from .page_reading import reading_the_page

FEWEST_TIMED, STEADY = 20, 0.2  # a worker's spread of times, as a share of the usual


def automation(job: Job, looks: Looks) -> list[str]:
    flags, answers = [""] * len(job.workers), np.bincount(job.worker)
    if "seconds" in job.answers:
        seconds = job.answers["seconds"]
        times = pd.Series(np.log(seconds.where(seconds > 0))).groupby(job.worker)
        spread = times.std().where(times.count() >= FEWEST_TIMED)
        # Equal times come from a coarse clock, or from a page of many tasks.
        exact = np.bincount(job.worker, seconds.fillna(0) % 1 > 0) > answers / 2
        typical = spread.dropna().median()
        steady = exact & (spread > 1e-6) & (spread < min(STEADY * typical, 0.1))
        for worker in np.flatnonzero(steady).tolist():
            flags[worker] = (
                f"Kept a machine-like pace over {count(answers[worker], 'task')}: times varied by "
                f"{spread.iloc[worker]:.0%}, against {typical:.0%} for a typical worker."
            )
    if "automated" in job.answers:
        marked = np.bincount(job.worker, job.answers["automated"] > 0).astype(int)
        for worker in np.flatnonzero(marked).tolist():
            flags[worker] = (
                f"The browser showed signs of being driven by a program on {marked[worker]:,} "
                f"of {count(answers[worker], 'answer')}."
            )
    if WARNING in job.answers:
        warned = job.answers[WARNING].set_axis(job.worker).dropna()
        first = warned[warned != ""].groupby(level=0).first()
        for worker, warning in zip(first.index.tolist(), first, strict=True):
            flags[worker] = f"{flags[worker]} {warning}".strip()
    for worker, sentence in reading_the_page(job, looks):
        flags[worker] = f"{flags[worker]} {sentence}".strip()
    return flags
