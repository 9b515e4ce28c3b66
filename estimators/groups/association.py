"""How closely the answers of two sets go together. A set is a mask of answers."""

import numpy as np
from scipy import sparse

from .distances import Points


def tetrachoric(points: Points, one: np.ndarray, other: np.ndarray) -> float:
    """The correlation behind two sets' answers to one task, whatever their thresholds.

    Each coordinate counts as a yes or a no. Their odds ratios are pooled (Mantel and Haenszel,
    1959), and turned into a correlation by the approximation of Digby (1983).
    """
    yes = sparse.csr_array(points.positions > 0, dtype=float)
    share = 1 / (points.by_task() - 1).clip(1)

    def count(members: np.ndarray) -> tuple[np.ndarray, sparse.csr_array]:
        """By task: their answers, and their yeses to each coordinate."""
        places = points.task, np.arange(len(members))
        to_tasks = sparse.csr_array((members * 1.0, places), (points.tasks, len(members)))
        return points.by_task(members), to_tasks @ yes

    (answers, yeses), (partners, their_yeses), (shared, own) = map(count, (one, other, one & other))
    # An answer is not paired with itself.
    pairs, own = share @ (answers * partners - shared), share @ own
    both = share @ (yeses * their_yeses) - own
    first = (share * partners) @ yeses - own - both
    second = (share * answers) @ their_yeses - own - both
    odds_ratio = (both @ (pairs - both - first - second) + 1) / (first @ second + 1)
    return float(np.tanh(0.375 * np.log(odds_ratio)))


def covariance(points: Points, one: np.ndarray, other: np.ndarray) -> tuple[float, np.ndarray]:
    """Between answers of these two sets to one task; and each task's part in its error."""
    others = points.others
    partners = [
        mine * (points.by_task(theirs)[points.task] - theirs) / others
        for mine, theirs in ((one, other), (other, one))
    ]
    pairs = points.by_task(partners[0])
    if not pairs.any():
        return np.nan, pairs
    means = [weight @ points.positions / pairs.sum() for weight in partners]
    # Twice a product of centered positions is their two squares less their distance.
    squares = sum(
        weight * (points.squares - 2 * points.positions @ center)
        for weight, center in zip(partners, means[::-1], strict=True)
    )
    products = points.by_task(squares - one * points.distances(other * 1.0) / others) / 2
    products += pairs * (means[0] @ means[1])
    mean = products.sum() / pairs.sum()
    return mean, (products - mean * pairs) / pairs.sum()
