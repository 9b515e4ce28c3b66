"""How inattentive people answer, each way set against the attentive model."""

from collections.abc import Iterator

import numpy as np
from scipy.special import binom, logsumexp

from .sheet import Sheet

RANDOM, PARTLY, STRAIGHT, PATTERN, COMMONEST, LATE = range(6)
SLIP = 0.04  # how often someone strays from their straight line or pattern
PERIODS = range(2, 13)
ONSETS = np.linspace(0.25, 0.75, 6)  # shares of the survey
FEWEST_AFTER_ONSET = 10  # items


def log_likelihood_ratios(sheet: Sheet, attentive: np.ndarray, weight: np.ndarray) -> np.ndarray:
    """By respondent and style. Each is the mean over that style's variants."""
    answered, items = sheet.answered, len(sheet.sizes)

    def gain(chance: np.ndarray) -> np.ndarray:
        return (np.log(chance) - attentive) * answered

    def total(chances: list[np.ndarray] | Iterator[np.ndarray]) -> np.ndarray:
        return _log_mean([gain(chance).sum(axis=1) for chance in chances])

    # Random answers are spread evenly, or gather at the middle (Meade and Craig 2012).
    even = np.broadcast_to(1 / sheet.sizes, answered.shape)
    steps = sheet.sizes[:, None] - 1
    middle = sheet.at(binom(steps, np.minimum(np.arange(sheet.sizes.max()), steps)) / 2.0**steps)
    straight = _repeating(sheet, 1)
    shares = sheet.shares(weight)
    commonest = sheet.points == shares.argmax(axis=1)
    onsets = {int(at * items) for at in ONSETS if (1 - at) * items >= FEWEST_AFTER_ONSET}
    late = [
        gains[:, onset:].sum(axis=1) for gains in map(gain, (even, straight)) for onset in onsets
    ]
    ratios = {
        RANDOM: total([even, middle]),
        PARTLY: total([(np.exp(attentive) + middle) / 2]),
        STRAIGHT: total([straight]),
        PATTERN: total(_repeating(sheet, period) for period in PERIODS if 2 * period < items),
        COMMONEST: total(
            share * commonest + (1 - share) * sheet.at(shares) for share in (0.8, 0.97)
        ),
        LATE: _log_mean(late),
    }
    return np.stack([np.broadcast_to(ratio, len(weight)) for ratio in ratios.values()], axis=1)


def _repeating(sheet: Sheet, period: int) -> np.ndarray:
    """The chance of each answer for someone who repeats what they gave so many items before."""
    chance = np.tile(1 / sheet.sizes, (len(sheet.points), 1))
    earlier, later = sheet.points[:, :-period], sheet.points[:, period:]
    repeated = SLIP * chance[:, period:] + (1 - SLIP) * (earlier == later)
    chance[:, period:] = np.where(sheet.answered[:, :-period], repeated, chance[:, period:])
    return chance


def _log_mean(ratios: list[np.ndarray]) -> np.ndarray:
    return logsumexp(ratios, axis=0) - np.log(len(ratios)) if ratios else np.array(-np.inf)
