"""How many tasks workers do before they leave, where some have not left yet."""

import numpy as np
import pandas as pd

from ..preparation.values.moments import read_moments

PAUSE_QUANTILE = 0.999  # of the times between a worker's answers
LONGEST_PAUSE = pd.Timedelta(minutes=30)


def follow_workers(work: pd.DataFrame) -> pd.DataFrame:
    """By worker: the `tasks` for which they were followed, and whether they then `left`.

    `work` has a row for each worker and task of one variant. Near the end of the data, leaving
    looks like a pause, so workers are followed only until one long pause before the end. Those who
    did the most tasks have not left either: there may have been no more for them.
    """
    worker, times = work["worker"], read_moments(work["submitted_at"])
    gaps = times.sort_values().groupby(worker).diff()
    pause = min(gaps.quantile(PAUSE_QUANTILE), LONGEST_PAUSE) if gaps.count() else LONGEST_PAUSE
    recent = times > times.max() - pause
    if recent.sum() == times.count():  # the times say nothing, as where they are a file's date
        recent[:] = False
    done, recent_tasks = worker.groupby(worker).size(), recent.groupby(worker).sum()
    left = (recent_tasks == 0) & (done < done.max())
    return pd.DataFrame({"tasks": done - recent_tasks, "left": left})


def share_reaching(followed: pd.DataFrame, tasks: np.ndarray) -> np.ndarray:
    """The share of workers who do each number of `tasks` or more (Kaplan and Meier, 1958).

    A worker who has not left counts for as long as they were followed, and no further.
    """
    workers = np.bincount(followed["tasks"])
    leaving = np.bincount(followed["tasks"], followed["left"])
    at_risk = workers[::-1].cumsum()[::-1]
    going_on = np.cumprod(1 - leaving / at_risk)
    return going_on[np.minimum(tasks - 1, len(going_on) - 1)]
