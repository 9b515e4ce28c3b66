"""Workers: each draws their own traits around those of their persona."""

import numpy as np
import pandas as pd
from msgspec.structs import asdict
from scipy.special import ndtri

from ..kinds import Kind
from ..persona import Persona

# Standard deviations between the workers of one persona: of log-odds, and of logs.
SHARE_SPREADS = {
    "skips": 1.5,
    "tires": 0.8,
    "pretends": 3.0,
    "accuracy": 0.45,
    "confuses": 0.7,
    "habit": 1.5,
    "copies": 0.7,
    "pauses": 0.9,
}
AMOUNT_SPREADS = {
    "reading_seconds": 0.45,
    "rereads": 0.9,
    "changes": 0.8,
    "handling_seconds": 0.4,
    "jitter": 0.25,
    "stamina": 1.0,
}
INPUT_MODES = {"mouse": 0.75, "touch": 0.18, "keyboard": 0.07}
CHANGED_TRAITS = 0.1  # regulars who work like someone else in a given run


def draw_workers(kind: Kind, seed: int) -> pd.DataFrame:
    """A row of traits for each worker, indexed by id.

    The regulars depend on the seed alone, so they are the same people under every variant.
    """
    scenario = kind.scenario
    count, variant = scenario.workers, scenario.variant
    regulars = min(scenario.regulars or count, count)
    workers = _draw(kind, regulars, np.random.default_rng([seed, 1]))
    names = ids("w", regulars)
    if scenario.regulars:
        rng = np.random.default_rng([seed, *variant.encode()])
        changed = rng.random(regulars) < CHANGED_TRAITS
        today, newcomers = (_draw(kind, size, rng) for size in (regulars, count - regulars))
        workers = pd.concat(
            [pd.concat([workers[~changed], today[changed]]).sort_index(), newcomers]
        )
        names = names.append(ids(f"w-{variant}-", count - regulars))
    return workers.set_axis(names.rename("worker"))


def ids(prefix: str, count: int) -> pd.Index:
    width = len(str(count))
    return pd.Index([f"{prefix}{number:0{width}}" for number in range(1, count + 1)])


def _draw(kind: Kind, count: int, rng: np.random.Generator) -> pd.DataFrame:
    scenario = kind.scenario
    # Systematic sampling, so that even a small crowd has the mix that was asked for.
    ends = np.cumsum(list(scenario.mix.values()))
    points = (np.arange(count) + rng.random()) / count * ends[-1]
    persona = rng.permutation(np.searchsorted(ends, points, "right"))
    medians = {name: _traits(scenario.personas[name]) for name in scenario.mix}
    workers = pd.DataFrame.from_dict(medians, orient="index", dtype=float).iloc[persona]
    workers = workers.reset_index(names="persona")

    for name, spread in (SHARE_SPREADS | AMOUNT_SPREADS).items():
        median = workers[name]
        value = median * np.exp(spread * workers["variety"] * ndtri(_ranks(persona, rng)))
        workers[name] = value / (value + 1 - median) if name in SHARE_SPREADS else value
    workers["automated"] = _ranks(persona, rng) < workers["automated"]

    workers = workers.assign(**kind.draw_traits(workers, rng))
    modes = rng.choice(list(INPUT_MODES), count, p=list(INPUT_MODES.values()))
    workers["input_mode"] = np.where(workers["automated"], "mouse", modes)
    return workers


def _ranks(persona: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Uniform draws, stratified within each persona so that no seed gives an unusual crowd."""
    order = np.lexsort((rng.random(len(persona)), persona))
    sizes = np.bincount(persona)
    place = order.argsort() - (sizes.cumsum() - sizes)[persona]
    return (place + rng.random(len(persona))) / sizes[persona]


def _traits(persona: Persona) -> dict[str, float]:
    parts = asdict(persona.reads) | asdict(persona.decides) | asdict(persona.acts)
    return parts | {"variety": persona.variety}
