"""Who answers what: heavy-tailed workloads, assigned so that nobody gets a task twice."""

import numpy as np
from scipy.special import ndtri

from ..scenario import Scenario

MIXING_ROUNDS = 6


def draw_workloads(scenario: Scenario, stamina: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """The number of tasks for each worker. Those with the most stamina do the most."""
    if scenario.answers_per_worker:
        least, weights = np.ones(scenario.workers), np.ones(scenario.workers)
    else:
        least, weights = _workload_curve(scenario)
    loads = np.sort(_fill(least, weights, scenario.answers, scenario.tasks))

    # Regulars never drop out, and the rest take the remaining places in order of stamina.
    stayers = np.flatnonzero(loads >= scenario.workload.stay)
    kept = rng.permutation(stayers)[: scenario.regulars or 0]
    stamina_rank = stamina[len(kept) :].argsort(kind="stable").argsort()
    return np.concatenate([loads[kept], np.delete(loads, kept)[stamina_rank]])


def assign(loads: np.ndarray, tasks: int, rng: np.random.Generator) -> np.ndarray:
    """A row of distinct workers for each task, in which worker `i` appears `loads[i]` times."""
    order = rng.permutation(len(loads))
    layers = np.repeat(order, loads[order]).reshape(-1, tasks)
    slots = np.full((tasks, len(layers)), -1)
    for number, layer in enumerate(layers):
        # Only the layer's first worker can have slots already, and takes other tasks now.
        shuffled = rng.permutation(tasks)
        taken = slots[shuffled, number - 1] == layer[0]
        mine = np.flatnonzero(~taken)[: np.count_nonzero(layer == layer[0])]
        rest = rng.permutation(np.delete(shuffled, mine))
        slots[np.concatenate([shuffled[mine], rest]), number] = layer
    for _ in range(MIXING_ROUNDS):
        _swap_workers(slots, rng)
    return slots


def _swap_workers(slots: np.ndarray, rng: np.random.Generator) -> None:
    """Pairs of tasks trade a worker; otherwise the workers of one layer would never meet."""
    pairs = len(slots) // 2
    a, b = rng.permutation(len(slots))[: 2 * pairs].reshape(2, pairs)
    i, j = rng.integers(slots.shape[1], size=(2, pairs))
    clash = (slots[b] == slots[a, i, None]).any(1) | (slots[a] == slots[b, j, None]).any(1)
    a, b, i, j = (index[~clash] for index in (a, b, i, j))
    slots[a, i], slots[b, j] = slots[b, j], slots[a, i]


def _workload_curve(scenario: Scenario) -> tuple[np.ndarray, np.ndarray]:
    """Each worker's least load, and their weight in sharing the answers that are left."""
    workload = scenario.workload
    leavers = round(workload.dropout * scenario.workers)
    early_leavers = round(workload.bounce * scenario.workers)
    stayers = scenario.workers - leavers
    early, last = max(workload.stay / 10, 1), max(workload.stay - 1, 1)
    least = [
        np.geomspace(1, early, early_leavers, endpoint=False),
        np.geomspace(early, last, leavers - early_leavers),
        np.full(stayers, workload.stay),
    ]
    scores = ndtri((np.arange(stayers) + 0.5) / stayers)
    weights = [np.full(leavers, 1e-30), np.exp(workload.tail * scores)]
    return np.concatenate(least).round(), np.concatenate(weights)


def _fill(least: np.ndarray, weights: np.ndarray, total: int, most: int) -> np.ndarray:
    """Whole numbers from 1 to `most` that add up to `total`."""
    if least.clip(max=most).sum() > total:  # too small a job for anyone to stay that long
        least, weights = np.zeros_like(least), least
    low, high = -100.0, 100.0  # bisects the log of the weights' factor
    for _ in range(60):
        middle = (low + high) / 2
        enough = (least + np.exp(middle) * weights).clip(1, most).sum() >= total
        low, high = (low, middle) if enough else (middle, high)
    exact = (least + np.exp(high) * weights).clip(1, most)
    loads = exact.astype(int)
    loads[np.argsort(loads - exact, kind="stable")[: total - loads.sum()]] += 1
    return loads
