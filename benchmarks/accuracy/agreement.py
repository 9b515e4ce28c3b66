"""How often the 95 % interval of Krippendorff's alpha holds the true value, in simulation.

python benchmarks/accuracy/agreement.py
"""

from functools import partial

import numpy as np
from scipy import sparse

from crowdtell.estimators.encoding import count_pairs
from crowdtell.estimators.reliability import Disagreement, midranks, on_a_line

TRIALS, POPULATION = 500, 200_000


def nominal(shares: list[float], accuracy: float, rng: np.random.Generator, task: np.ndarray):
    truth = rng.choice(len(shares), task.max() + 1, p=shares)[task]
    guess = rng.choice(len(shares), len(task), p=shares)
    labels = np.where(rng.random(len(task)) < accuracy, truth, guess)
    counts = count_pairs(task, labels, len(shares))
    return Disagreement.of(counts, sparse.eye_array(len(shares), format="csr"))


def rated(ordinal: bool, noise: float, rng: np.random.Generator, task: np.ndarray):
    values = rng.normal(size=task.max() + 1)[task] + rng.normal(0, noise, len(task))
    values, code = np.unique((values + 4).round().clip(1, 5) if ordinal else values, False, True)
    counts = count_pairs(task, code)
    return on_a_line(counts, midranks(counts, values) if ordinal else values)


CROWDS = {
    "three classes": partial(nominal, [0.5, 0.3, 0.2], 0.75),
    "near chance": partial(nominal, [0.5, 0.3, 0.2], 0.2),
    "nearly unanimous": partial(nominal, [0.5, 0.5], 0.98),
    "a class of 5 %": partial(nominal, [0.95, 0.05], 0.75),
    "ordinal": partial(rated, True, 0.8),
    "ordinal, close": partial(rated, True, 0.25),
    "interval": partial(rated, False, 0.8),
}
DESIGNS = {
    "20 × 3": (20, 3, 3),
    "50 × 2": (50, 2, 2),
    "100 × 1-8": (100, 1, 8),
    "500 × 5": (500, 5, 5),
}


def design(rng: np.random.Generator, tasks: int, fewest: int, most: int) -> np.ndarray:
    return np.arange(tasks).repeat(rng.integers(fewest, most + 1, tasks))


if __name__ == "__main__":
    rng = np.random.default_rng(0)
    print(f"{'tasks × answers':18} alpha", *(f"{name:>10}" for name in DESIGNS))
    for name, crowd in CROWDS.items():
        true, cells = crowd(rng, design(rng, POPULATION, 5, 5)).alpha, []
        for sizes in DESIGNS.values():
            ends = np.array([crowd(rng, design(rng, *sizes)).interval() for _ in range(TRIALS)])
            low, high = ends[np.isfinite(ends[:, 0])].T
            cells.append(f"{np.mean((low <= true) & (true <= high)):10.3f}")
        print(f"{name:18} {true:5.2f}", *cells)
