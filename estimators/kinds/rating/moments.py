"""How closely a crowd follows the tasks, by the method of moments."""

import numpy as np

PRIOR_ANSWERS = 10
USUAL_TASK_SHARE, USUAL_RATER_SHARE = 0.5, 0.2  # of the variance of ratings


def crowd_correlation(ratings: np.ndarray, task: np.ndarray, worker: np.ndarray) -> float:
    """That of a rating with the truth, apart from its rater's bias. `ratings` are standardized.

    It needs no long record of any one rater, as it pools all pairs of ratings.
    """
    of_tasks = _covariance(ratings, task, USUAL_TASK_SHARE)
    of_raters = _covariance(ratings, worker, USUAL_RATER_SHARE)
    return float(np.sqrt(max(of_tasks, 0) / (1 - np.clip(of_raters, 0, 0.8))))


def _covariance(ratings: np.ndarray, group: np.ndarray, usual: float) -> float:
    """Of two ratings in one group."""
    others = np.bincount(group)[group] - 1
    mean_of_others = (np.bincount(group, ratings)[group] - ratings) / others.clip(1)
    compared = np.count_nonzero(others)
    return (ratings @ mean_of_others + PRIOR_ANSWERS * usual) / (compared + PRIOR_ANSWERS)
