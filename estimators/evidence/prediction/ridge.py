"""Ridge regression of several targets at once, out of fold."""

from typing import TypeAlias

import numpy as np
from scipy import sparse

from ...constants import SIGNIFICANT
from .folds import out_of_fold

PENALTIES = 10.0 ** np.arange(-1.5, 2.1, 0.5)
MOST_DENSE = 1_500  # tasks or features, whichever are fewer, for the exact solution
SPARSE_PENALTY, STEPS = 1.0, 12  # for rows of unit length

Features: TypeAlias = np.ndarray | sparse.csr_array


def ridge(features: Features, targets: np.ndarray, known: np.ndarray) -> np.ndarray | None:
    """Task by target, less the targets' means. None where the features predict nothing."""
    centered = (targets - targets[known].mean(axis=0)) * known[:, None]
    if min(known.sum(), features.shape[1]) <= MOST_DENSE:
        predicted = _leave_one_out(features, centered, known)
    else:
        predicted = out_of_fold(
            known, lambda seen, new: features[new] @ _solve(features[seen], centered[seen])
        )
    return predicted if _correlated(predicted[known], centered[known]) else None


def _correlated(predicted: np.ndarray, targets: np.ndarray) -> bool:
    """More than if the tasks were shuffled. Two tasks predict each other, which doubles the
    variance of that."""
    predicted = predicted - predicted.mean(axis=0)
    variance = 2 * ((predicted.T @ predicted) * (targets.T @ targets)).sum() / len(targets)
    return bool((predicted * targets).sum() > SIGNIFICANT * np.sqrt(variance) + 1e-9)


def _leave_one_out(features: Features, targets: np.ndarray, known: np.ndarray) -> np.ndarray:
    """Exact, and with the penalty that does best (Rifkin and Lippert, 2007)."""
    seen = features if known.all() else features[np.flatnonzero(known)]
    wide = seen.shape[1] > seen.shape[0]
    gram = seen @ seen.T if wide else seen.T @ seen
    spectrum, basis = np.linalg.eigh(gram if isinstance(gram, np.ndarray) else gram.toarray())
    kept = spectrum > 1e-6 * spectrum.max()
    spectrum, basis = spectrum[kept], basis[:, kept]
    rotated = (features @ seen.T) @ (basis / np.sqrt(spectrum)) if wide else features @ basis
    targets = targets.astype(rotated.dtype)
    # All penalties at once, as each pass over a large job's features is slow.
    inverses = (1 / (spectrum[:, None] + PENALTIES)).astype(rotated.dtype)
    weights = inverses[:, :, None] * (rotated.T @ targets)[:, None]
    fitted = np.tensordot(rotated, weights, 1).swapaxes(0, 1)
    leverages = (np.square(rotated, out=rotated) @ inverses).T * known
    candidates = (
        (own - leverage * targets) / (1 - leverage)
        for own, leverage in zip(fitted, leverages[..., None], strict=True)
    )
    return min(candidates, key=lambda each: ((each - targets)[known] ** 2).sum()).astype(float)


def _solve(features: Features, targets: np.ndarray) -> np.ndarray:
    """A few steps of conjugate gradients (Hestenes and Stiefel, 1952), for all targets at once."""
    residual = features.T @ targets.astype(np.float32)
    weights, direction = np.zeros_like(residual), residual.copy()
    norm = _dots(residual, residual)
    for _ in range(STEPS):
        product = features.T @ (features @ direction) + SPARSE_PENALTY * direction
        step = norm / _dots(direction, product)
        weights += step * direction
        residual -= step * product
        last, norm = norm, _dots(residual, residual)
        direction *= norm / last
        direction += residual
    return weights


def _dots(some: np.ndarray, others: np.ndarray) -> np.ndarray:
    """Column by column, and never 0."""
    return np.einsum("ij,ij->j", some, others) + 1e-20
