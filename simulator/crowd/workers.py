"""Workers: each draws their own traits around those of their persona."""

import zlib

import numpy as np
import pandas as pd
from msgspec.structs import asdict

from ..persona import Persona
from ..scenario import Scenario
from .tasks import label_shares, other_label

# Standard deviations between the workers of one persona: of log-odds, and of logs.
SHARE_SPREADS = {
    "skips": 1.5,
    "tires": 0.8,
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
HABITS = ("pretends", "automated")  # a worker has these or has not
INPUT_MODES = {"mouse": 0.75, "touch": 0.18, "keyboard": 0.07}


def draw_workers(scenario: Scenario, seed: int) -> pd.DataFrame:
    """A row of traits for each worker, indexed by id.

    The regulars depend on the seed alone, so they are the same people under every variant.
    """
    count = scenario.workers
    regulars = count if scenario.regulars is None else min(scenario.regulars, count)
    variant = zlib.crc32(scenario.variant.encode())
    groups = [
        _draw(scenario, size, np.random.default_rng([seed, stream])).set_axis(ids(prefix, size))
        for prefix, size, stream in (
            ("w", regulars, 1),
            (f"w-{scenario.variant}-", count - regulars, variant),
        )
        if size
    ]
    return pd.concat(groups).rename_axis("worker")


def ids(prefix: str, count: int) -> pd.Index:
    width = len(str(count))
    return pd.Index([f"{prefix}{number:0{width}}" for number in range(1, count + 1)])


def _draw(scenario: Scenario, count: int, rng: np.random.Generator) -> pd.DataFrame:
    # Dealt rather than drawn, so that even a small crowd has the mix that was asked for.
    ends = np.cumsum(list(scenario.mix.values()))
    points = (np.arange(count) + rng.random()) / count * ends[-1]
    names = np.array(list(scenario.mix))[rng.permutation(np.searchsorted(ends, points, "right"))]
    medians = {name: _traits(scenario.personas[name]) for name in scenario.mix}
    workers = pd.DataFrame.from_dict(medians, orient="index", dtype=float).loc[names]
    workers = workers.reset_index(names="persona")

    for name, spread in (SHARE_SPREADS | AMOUNT_SPREADS).items():
        median = workers[name]
        value = median * np.exp(spread * workers["variety"] * rng.normal(size=count))
        workers[name] = value / (value + 1 - median) if name in SHARE_SPREADS else value
    for name in HABITS:
        workers[name] = rng.random(count) < workers[name]

    shares = label_shares(scenario)
    workers["favorite"] = rng.choice(len(shares), count, p=shares)
    workers["mistakes"] = rng.choice(len(shares), count, p=shares**2 / (shares**2).sum())
    workers["mistakes_for"] = other_label(workers["mistakes"].to_numpy(), shares, rng)
    modes = rng.choice(list(INPUT_MODES), count, p=list(INPUT_MODES.values()))
    workers["input_mode"] = np.where(workers["automated"], "mouse", modes)
    return workers


def _traits(persona: Persona) -> dict[str, float]:
    parts = asdict(persona.reads) | asdict(persona.decides) | asdict(persona.acts)
    return parts | {"variety": persona.variety}
