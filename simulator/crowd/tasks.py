"""Tasks: their truth, length and difficulty."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

if TYPE_CHECKING:
    from ..kinds import Kind


@dataclass(frozen=True)
class Tasks:
    truth: np.ndarray
    shared_errors: dict[str, np.ndarray]
    difficulty: np.ndarray
    chars: np.ndarray


def draw_tasks(kind: "Kind", rng: np.random.Generator) -> Tasks:
    scenario = kind.scenario
    truth = kind.draw_truth(rng)
    chars = scenario.chars * rng.lognormal(0, 0.55, scenario.tasks)
    return Tasks(
        truth=truth,
        shared_errors=kind.draw_shared_errors(truth, rng),
        difficulty=rng.normal(0, scenario.difficulty_spread, scenario.tasks),
        chars=chars.clip(1, scenario.max_chars).astype(int),
    )
