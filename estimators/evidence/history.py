"""An earlier batch's workers, as evidence for this one."""

import numpy as np
import pandas as pd

from crowdtell.schema import InputError

from .record import Beta

COLUMNS = ["accuracy", "accuracy_low", "accuracy_high"]
DRIFT = 0.04  # how far a worker's accuracy moves between batches, as a standard deviation
WIDTH = 3.29  # of a 90 % interval, in standard deviations


def read_history(history: pd.DataFrame | None, workers: pd.Index) -> Beta:
    """Each interval as the answers that it is worth; a newcomer's are none."""
    if history is None:
        return Beta(np.full(len(workers), 0.5), np.zeros(len(workers)))
    if not isinstance(history, pd.DataFrame) or not set(COLUMNS) <= set(history.columns):
        raise InputError(
            f"history must be the workers table of an earlier analysis, with {', '.join(COLUMNS)}"
        )
    ids = pd.Index(history.get("worker", history.index)).astype(str)
    table = history[COLUMNS].apply(pd.to_numeric, errors="coerce").set_axis(ids)
    if ((table < 0) | (table > 1)).any(axis=None):
        raise InputError("the accuracies in history must be between 0 and 1")
    latest = table[~ids.duplicated(keep="last")].reindex(workers.astype(str))
    mean, low, high = latest.to_numpy(float).T
    middle = mean.clip(0.1, 0.9)
    weight = middle * (1 - middle) / (((high - low) / WIDTH) ** 2 + DRIFT**2)
    return Beta(np.nan_to_num(mean, nan=0.5), np.nan_to_num(weight))
