"""Which tasks each prediction is learned from."""

from collections.abc import Callable

import numpy as np

FOLDS = 5


def out_of_fold(
    known: np.ndarray, predict: Callable[[np.ndarray, np.ndarray], np.ndarray]
) -> np.ndarray:
    """Call `predict(training tasks, other tasks)` so that each task is predicted once.

    Those that are not `known` are predicted from all that are.
    """
    order = np.random.default_rng(0).permutation(np.flatnonzero(known))
    fold = np.arange(len(order)) % FOLDS
    splits = [(order[fold != each], order[fold == each]) for each in range(FOLDS)]
    if not known.all():
        splits.append((order, np.flatnonzero(~known)))
    predicted = np.concatenate([predict(*split) for split in splits])
    return predicted[np.concatenate([tasks for _, tasks in splits]).argsort()]
