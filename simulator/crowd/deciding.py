"""Whether a worker reads a task, copies its answer or guesses."""

import numpy as np

from ..kinds import Kind
from .tasks import Tasks
from .trait import Trait

FATIGUE_TASKS = 60  # by this many tasks, two thirds of a worker's fatigue has set in


def decide(
    kind: Kind,
    tasks: Tasks,
    task: np.ndarray,
    trait: Trait,
    done: np.ndarray,
    rng: np.random.Generator,
) -> tuple[np.ndarray, np.ndarray]:
    """Codes for each answer, and whether its task was read, after `done` earlier tasks."""
    fatigue = trait("tires") * -np.expm1(-done / FATIGUE_TASKS)
    copied = rng.random(len(task)) < trait("copies")
    read = ~copied & (rng.random(len(task)) < (1 - trait("skips")) * (1 - fatigue))
    return kind.answer(tasks, task, trait, read, copied, rng), read
