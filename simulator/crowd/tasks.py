"""Tasks: their true labels, length and difficulty."""

from dataclasses import dataclass

import numpy as np

from ..scenario import Scenario

NO_LABEL = -1
THEMES = 4  # labels of one theme tend to be true together


@dataclass(frozen=True)
class Tasks:
    truth: np.ndarray  # a row of label codes for each task, padded with NO_LABEL
    lure: np.ndarray  # the wrong label that tempts everyone
    sheet: np.ndarray  # the guess that colluders share
    difficulty: np.ndarray
    chars: np.ndarray


def draw_tasks(scenario: Scenario, rng: np.random.Generator) -> Tasks:
    count, shares = scenario.tasks, label_shares(scenario)
    if scenario.kind == "single":
        truth = rng.choice(len(shares), (count, 1), p=shares)
    else:
        truth = _label_sets(scenario, rng)
    chars = scenario.chars * rng.lognormal(0, 0.55, count)
    return Tasks(
        truth=truth,
        lure=other_label(truth[:, 0], shares, rng),
        sheet=rng.choice(len(shares), count, p=shares),
        difficulty=rng.normal(0, scenario.difficulty_spread, count),
        chars=chars.clip(1, scenario.max_chars).astype(int),
    )


def label_shares(scenario: Scenario) -> np.ndarray:
    weights = np.array(list(scenario.labels.values()))
    return weights / weights.sum()


def other_label(labels: np.ndarray, shares: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """For each label a different one; common labels come to mind more often."""
    weights = shares + 1e-6  # even a label that is never true can be chosen
    ends = weights.cumsum()
    own = np.where(labels == NO_LABEL, 0, weights[labels])
    point = rng.random(len(labels)) * (ends[-1] - own)
    point += own * (point >= ends[labels] - own)
    return np.searchsorted(ends, point, side="right").clip(max=len(shares) - 1)


def _label_sets(scenario: Scenario, rng: np.random.Generator) -> np.ndarray:
    shares, mean = label_shares(scenario), scenario.labels_per_task
    # Where several labels are the rule, few tasks have none.
    certain = rng.random(scenario.tasks) < min(0.7 * mean, 0.97)
    sizes = certain + rng.poisson(mean - min(0.7 * mean, 0.97), scenario.tasks)
    sizes = sizes.clip(max=np.count_nonzero(shares))
    width = max(sizes.max(), 1)
    truth = np.empty((scenario.tasks, width), dtype=int)
    theme = rng.integers(THEMES, size=len(shares))
    parts = 1 + scenario.tasks * len(shares) // 2**22
    for rows in np.array_split(np.arange(scenario.tasks), parts):
        topic = theme[rng.choice(len(shares), len(rows), p=shares)]
        weights = shares * np.where(theme == topic[:, None], 6, 1) + 1e-300
        # The first to finish in a race of exponential times are a draw without replacement.
        truth[rows] = (rng.exponential(size=weights.shape) / weights).argsort()[:, :width]
    return np.where(np.arange(width) < sizes[:, None], truth, NO_LABEL)
