"""Signs that a program gave the answers. They are evidence to look into, never a verdict."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from scipy.special import rel_entr

from crowdtell.schema.columns import WARNING

from ..constants import SIGNIFICANT
from ..job import Job
from ..phrases import count
from .looks import Looks

if TYPE_CHECKING:
    from ..fit import Fit

FEWEST_TIMED, STEADY = 20, 0.2  # a worker's spread of times, as a share of the usual
BEYOND_LUCK = 0.4  # Cohen's kappa


def automation(job: Job, fit: "Fit", looks: Looks) -> list[str]:
    flags, answers = [""] * len(job.workers), np.bincount(job.worker)
    if "seconds" in job.answers:
        seconds = job.answers["seconds"]
        times = pd.Series(np.log(seconds.where(seconds > 0))).groupby(job.worker)
        spread = times.std().where(times.count() >= FEWEST_TIMED)
        # Equal times come from a coarse clock, or from a page of many tasks.
        exact = np.bincount(job.worker, seconds.fillna(0) % 1 > 0) > answers / 2
        typical = spread.dropna().median()
        steady = exact & (spread > 1e-6) & (spread < min(STEADY * typical, 0.1))
        for worker in np.flatnonzero(steady):
            flags[worker] = (
                f"Kept a machine-like beat over {count(answers[worker], 'task')}: times varied by "
                f"{spread.iloc[worker]:.0%}, against {typical:.0%} for a typical worker."
            )
    if "automated" in job.answers:
        marked = np.bincount(job.worker, job.answers["automated"] > 0).astype(int)
        for worker in np.flatnonzero(marked):
            flags[worker] = (
                f"The browser showed signs of being driven by a program on {marked[worker]:,} "
                f"of {count(answers[worker], 'answer')}."
            )
    if WARNING in job.answers:
        warned = job.answers[WARNING].set_axis(job.worker).dropna()
        for worker, warning in warned[warned != ""].groupby(level=0).first().to_dict().items():
            flags[worker] = f"{flags[worker]} {warning}".strip()
    for worker, sentence in _reading_the_page(job, fit, looks):
        flags[worker] = f"{flags[worker]} {sentence}".strip()
    return flags


def _reading_the_page(job: Job, fit: "Fit", looks: Looks) -> Iterator[tuple[int, str]]:
    """Concealed content is still in the page, where a program can read it."""
    unseen = looks.unseen & fit.record.checked
    if not unseen.any():
        return
    luck = np.zeros(len(unseen))
    for estimate in fit.estimates:
        question = estimate.labelling.question
        luck[question.rows] = estimate.luck[question.answer]
    tries, hits, lucky = (np.bincount(job.worker, x * unseen) for x in (1, fit.record.credit, luck))
    rate, chance = ((x / tries.clip(1)).clip(1e-6, 1 - 1e-6) for x in (hits, lucky))
    surprise = tries * (rel_entr(rate, chance) + rel_entr(1 - rate, 1 - chance))  # Chernoff's bound
    far = rate - chance > BEYOND_LUCK * (1 - chance)
    for worker in np.flatnonzero(far & (surprise > 2 * SIGNIFICANT + np.log((tries > 0).sum()))):
        yield (
            int(worker),
            f"Was right on about {rate[worker]:.0%} of {count(int(tries[worker]), 'task')} whose "
            f"content was never revealed, where guessing gives {chance[worker]:.0%}: a program may "
            "be reading the page.",
        )
