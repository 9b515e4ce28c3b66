"""Ids and labels as integer codes, so that models work on arrays alone."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from crowdtell.schema import REQUIRED, InputError


@dataclass(frozen=True)
class Encoded:
    """For each answer, its position in `tasks`, `workers` and `labels`."""

    task: np.ndarray
    worker: np.ndarray
    label: np.ndarray
    tasks: pd.Index
    workers: pd.Index
    labels: pd.Index


def encode(answers: pd.DataFrame) -> Encoded:
    """Codes follow the sorted values, so they do not depend on row order."""
    if missing := [name for name in REQUIRED if name not in answers]:
        raise InputError(f"the answers have no column named {', '.join(missing)}")
    if answers.empty:
        raise InputError("there are no answers")
    (task, tasks), (worker, workers), (label, labels) = (_codes(answers[c]) for c in REQUIRED)
    return Encoded(task, worker, label, tasks, workers, labels)


def _codes(column: pd.Series) -> tuple[np.ndarray, pd.Index]:
    codes, values = pd.factorize(column, sort=True)
    if empty := (codes < 0).sum():
        raise InputError(f"{empty} answers have no {column.name}")
    return codes, pd.Index(values, name=column.name)
