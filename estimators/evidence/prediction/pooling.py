"""People's beliefs and a prediction, pooled as far as held-out answers and gold support that."""

import numpy as np
from scipy.special import softmax

POWERS = np.arange(0, 2.01, 0.25)
MOST_CELLS = 200_000  # held-out answers times labels


def pooled(people: np.ndarray, predicted: np.ndarray, power: float) -> np.ndarray:
    """Task by label, by a logarithmic opinion pool (Genest and Zidek, 1986).

    Both hold the labels' usual shares, which must count only once.
    """
    product = people * (predicted / predicted.mean(axis=0)) ** power
    return product / product.sum(axis=1, keepdims=True).clip(1e-300)


def best_power(
    people: np.ndarray,
    predicted: np.ndarray,
    answers: tuple[np.ndarray, np.ndarray, np.ndarray],
    gold: np.ndarray,
) -> float:
    """The power of the prediction with which a task's other answers best predict each answer,
    and all its answers predict its gold. Each worker is right, or guesses at a rate of their own.

    answers: the task, worker and label of each. gold: by task, a label or -1.
    """
    task, worker, label = answers
    usual = predicted.mean(axis=0)
    errors = np.bincount(worker, 1 - people[task, label]) + 1
    guesses = (errors / (np.bincount(worker, 1 - usual[label]) + 4)).clip(0.01, 0.99)[worker]
    support = np.log1p((1 - guesses) / (guesses * usual[label]))
    scores = np.tile(np.log(usual), (len(people), 1))
    np.add.at(scores, (task, label), support)

    held = np.flatnonzero((np.bincount(task)[task] > 1) & (gold[task] < 0))
    held = held[np.argsort(task[held], kind="stable")]
    held = held[task[held] % (1 + len(held) * len(usual) // MOST_CELLS) == 0]
    known = np.flatnonzero(gold >= 0)
    tasks, target = np.append(task[held], known), np.append(label[held], gold[known])
    noise, rows = np.append(guesses[held], np.full(len(known), 0.01)), np.arange(len(tasks))
    others, lift = scores[tasks], np.log(predicted[tasks] / usual)
    others[rows[: len(held)], label[held]] -= support[held]

    def log_posterior(power: float) -> float:
        chance = softmax(others + power * lift, axis=1)[rows, target]
        return np.log((1 - noise) * chance + noise * usual[target]).sum() - 2 * (power - 1) ** 2

    return float(max(POWERS, key=log_posterior))


def keep_ahead(beliefs: np.ndarray, label: np.ndarray) -> np.ndarray:
    """The beliefs, moved toward these labels just so far that they are the likeliest."""
    rows = np.arange(len(label))
    gap = beliefs.max(axis=1) - beliefs[rows, label]
    moved = beliefs.copy()
    moved[rows, label] += gap + 1e-3 * (gap > 0)
    return moved / moved.sum(axis=1, keepdims=True)
