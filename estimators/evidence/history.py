"""An earlier batch's workers, as evidence for this one."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import expit, logit

from crowdtell.schema import InputError

from ..constants import MARGIN, STATE_SHARES
from .record import Beta

COLUMNS = ["accuracy", "accuracy_low", "accuracy_high"]
WIDTH = 3.29  # of a 90 % interval, in standard deviations


class Continued(NamedTuple):
    """The history of a part of a job: the whole job's `workers`, and by worker a `correction` to
    add to `Analysis.log_states`."""

    workers: pd.DataFrame
    correction: pd.DataFrame | None = None


class History(NamedTuple):
    """By worker: their accuracy then, the log-odds that it adds to their being careless, and any
    correction of `Continued`."""

    accuracy: Beta
    careless: np.ndarray
    correction: np.ndarray | None = None


def read_history(history: pd.DataFrame | Continued | None, workers: pd.Index) -> History:
    """Each interval as the answers that it is worth; a newcomer's are none."""
    if isinstance(history, Continued):
        past, correction = read_history(history.workers, workers), history.correction
        if correction is None:
            return past
        return past._replace(correction=correction.reindex(workers, fill_value=0).to_numpy())
    if history is None:
        none = np.zeros(len(workers))
        return History(Beta(none + 0.5, none), none)
    if not isinstance(history, pd.DataFrame) or not set(COLUMNS) <= set(history.columns):
        raise InputError(
            f"history must be the workers table of an earlier analysis, with {', '.join(COLUMNS)}"
        )
    ids = pd.Index(history.get("worker", history.index)).astype(str)
    table = history.reindex(columns=[*COLUMNS, "careless"])
    table = table.apply(pd.to_numeric, errors="coerce").set_axis(ids)
    if ((table < 0) | (table > 1)).any(axis=None):
        raise InputError("the accuracies in history must be between 0 and 1")
    latest = table[~ids.duplicated(keep="last")].reindex(workers.astype(str))
    mean, low, high, careless = latest.to_numpy(float).T
    middle, error = mean.clip(0.1, 0.9), (high - low) / WIDTH
    # A worker drifts between batches about as much as careful workers differ.
    weight = middle * (1 - middle) / (error**2 + (MARGIN / 2) ** 2)
    shortfall = table["accuracy"].median() - 2 * MARGIN - mean
    careless = np.where(np.isnan(careless), expit(shortfall / (error + 0.01)), careless)
    changes = STATE_SHARES[-1] / 2  # so that no record is final
    odds = logit(careless.clip(changes, 1 - changes)) - logit(STATE_SHARES[-1])
    accuracy = Beta(np.nan_to_num(mean, nan=0.5), np.nan_to_num(weight))
    return History(accuracy, np.nan_to_num(odds))
