"""Crowds with known truth: as tables, as events, or as actions in a browser."""

from .factory import simulate
from .fitting import fit_scenario
from .loading import PRESETS, load_scenario
from .persona import Acting, Deciding, Persona, Reading
from .scenario import Scenario
from .simulation import Simulation

__all__ = [
    "PRESETS",
    "Acting",
    "Deciding",
    "Persona",
    "Reading",
    "Scenario",
    "Simulation",
    "fit_scenario",
    "load_scenario",
    "simulate",
]
