"""What a worker answers."""

from collections.abc import Callable

import numpy as np

from ..scenario import Scenario
from .tasks import NO_LABEL, Tasks, label_shares, other_label

Trait = Callable[[str], np.ndarray]  # a trait's value for the worker of each answer

FATIGUE_TASKS = 60  # by this many tasks, two thirds of a worker's fatigue has set in
SWAPPED = 0.3  # in a multi-select, missed labels that are replaced rather than left out


def decide(
    scenario: Scenario,
    tasks: Tasks,
    task: np.ndarray,
    trait: Trait,
    done: np.ndarray,
    rng: np.random.Generator,
) -> tuple[np.ndarray, np.ndarray]:
    """Label codes for each answer, and whether its task was read, after `done` earlier tasks."""
    count, multi = len(task), scenario.kind == "multi"
    fatigue = trait("tires") * -np.expm1(-done / FATIGUE_TASKS)
    copied = rng.random(count) < trait("copies")
    read = ~copied & (rng.random(count) < (1 - trait("skips")) * (1 - fatigue))

    labels = _perceive(scenario, tasks, task, trait("accuracy"), rng)
    confused = (labels == trait("mistakes")[:, None]) & (
        rng.random(count) < trait("confuses")
    ).reshape(-1, 1)
    labels = np.where(confused, trait("mistakes_for")[:, None], labels)

    guess = rng.integers(NO_LABEL if multi else 0, len(scenario.labels), count)
    guess = np.where(rng.random(count) < trait("habit"), trait("favorite"), guess)
    labels[~read] = NO_LABEL
    labels[~read, 0] = np.where(copied, tasks.sheet[task], guess)[~read]
    return labels, read


def is_right(labels: np.ndarray, truth: np.ndarray) -> np.ndarray:
    """Whether each row of `labels` holds the same set as that row of `truth`."""
    same = labels[:, :, None] == truth[:, None, :]
    no_extra = (same.any(2) | (labels == NO_LABEL)).all(1)
    return no_extra & (same.any(1) | (truth == NO_LABEL)).all(1)


def _perceive(
    scenario: Scenario,
    tasks: Tasks,
    task: np.ndarray,
    accuracy: np.ndarray,
    rng: np.random.Generator,
) -> np.ndarray:
    """Hard tasks raise everyone's odds of an error, and most errors fall for the same lure."""
    truth = tasks.truth[task]
    odds = (1 - accuracy) * np.exp(scenario.difficulty + tasks.difficulty[task])
    error = (odds / (odds + accuracy))[:, None]
    stray = other_label(truth[:, 0], label_shares(scenario), rng)
    wrong = np.where(rng.random(len(task)) < scenario.lure, tasks.lure[task], stray)[:, None]
    if scenario.kind == "single":
        return np.where(rng.random(truth.shape) < error, wrong, truth)

    # A task's first label is its plainest; the later ones are missed more often.
    missed = rng.random(truth.shape) < 1 - (1 - error) ** (1 + np.arange(truth.shape[1]) / 2)
    swapped = (missed & (truth != NO_LABEL)).any(1) & (rng.random(len(task)) < SWAPPED)
    added = swapped[:, None] | (rng.random(error.shape) < error)
    return np.hstack([np.where(missed, NO_LABEL, truth), np.where(added, wrong, NO_LABEL)])
