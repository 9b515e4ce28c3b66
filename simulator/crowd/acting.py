"""How long a worker takes over an answer, and what they do meanwhile."""

import numpy as np

from ..scenario import Scenario
from .trait import Trait

BEFORE_CHOICE = 0.65  # of the handling time; the rest goes to submitting
PRESS_COST = 0.8  # of the handling time, added for each reveal
REVEAL_SLOWDOWN = 1.35  # reading is slower while the content must be kept open
PAUSE_SECONDS = 15


def draw_behavior(
    scenario: Scenario,
    trait: Trait,
    read: np.ndarray,
    chars: np.ndarray,
    difficulty: np.ndarray,
    rng: np.random.Generator,
) -> dict[str, np.ndarray]:
    """The behavior columns, with times in whole milliseconds as the reducer gives them."""
    count, button = len(read), scenario.variant != "none"
    jitter, difficulty_factor = trait("jitter"), np.exp(0.15 * difficulty)

    def vary(seconds: np.ndarray) -> np.ndarray:
        noise = rng.standard_t(8, count).clip(-4, 8)
        return scenario.pace * seconds * np.exp(jitter * noise)

    # Someone who only pretends to read is slowed by neither length nor difficulty.
    looked = read | (rng.random(count) < trait("pretends"))
    effort = np.where(read, (0.3 + 0.007 * chars) * difficulty_factor, 0.7)
    looks = looked * (1 + rng.poisson(trait("rereads") * np.where(read, difficulty_factor**2, 1)))
    reading = vary(trait("reading_seconds") * effort * np.sqrt(looks))
    reading = _milliseconds(reading * (REVEAL_SLOWDOWN if button else 1)) + 20 * looks
    changes = rng.poisson(trait("changes") * np.where(read, difficulty_factor**3, 1))

    handling = trait("handling_seconds")
    steps = BEFORE_CHOICE + PRESS_COST * looks * button + 0.5 * changes
    pause = rng.lognormal(np.log(PAUSE_SECONDS), 1.6, count) * (rng.random(count) < trait("pauses"))
    pause = _milliseconds(pause * scenario.pace)
    chosen = reading + pause + _milliseconds(vary(handling * steps)) + 20
    submitted = chosen + _milliseconds(vary(handling * (1 - BEFORE_CHOICE))) + 20

    presses = 2 + changes + looks * button
    travel = 170 * presses * rng.lognormal(0, jitter) * trait("uses_mouse")
    unrecorded = np.full(count, np.nan)
    return {
        "seconds": submitted / 1000,
        "answer_seconds": chosen / 1000,
        "changes": changes,
        "views": looks if button else unrecorded,
        "view_seconds": reading / 1000 if button else unrecorded,
        "chars": chars,
        "away_seconds": pause * (rng.random(count) < 0.6) / 1000,  # or idle, with the page in front
        "pointer_pixels": travel.astype(int),
        "scroll_pixels": (chars - 1000).clip(0) // 4 * read,
        "keys": 2 * presses * trait("uses_keyboard"),
        "pastes": np.zeros(count, dtype=int),
        "automated": trait("automated"),
        "lost_events": np.zeros(count, dtype=int),
    }


def _milliseconds(seconds: np.ndarray) -> np.ndarray:
    return np.rint(1000 * seconds)
