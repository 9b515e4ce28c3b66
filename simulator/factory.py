"""From settings to the simulation that they describe."""

from pathlib import Path
from typing import Any

from .loading import load_scenario
from .scenario import Scenario
from .simulation import Simulation
from .survey import SurveySimulation


def simulate(preset: str | Path | Scenario = "demo", seed: int = 0, **changes: Any) -> Simulation:
    """Simulate a crowd whose true labels and accuracies are known.

    preset: a name in `PRESETS`, a TOML file or a `Scenario`.
    seed: the same seed gives the same crowd.
    changes: new values for any settings of `Scenario`.

    Returns a `Simulation`.

    >>> from crowdtell.simulator import simulate
    >>> crowd = simulate("demo", seed=1, tasks=10, workers=5, answers_per_task=3)
    >>> len(crowd.answers)
    30
    """
    scenario = load_scenario(preset, **changes)
    return (SurveySimulation if scenario.survey else Simulation)(scenario, seed)
