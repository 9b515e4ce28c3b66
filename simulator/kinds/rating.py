"""A point of an ordered scale, or a number between bounds.

A rater who reads a task gives `mean + spread * (score - mean) + bias + noise`, moved to the
nearest value that the field allows. A row of codes holds that one number.
"""

from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np
import pandas as pd

from crowdtell.schema import InputError

from ..crowd.tasks import Tasks
from ..crowd.trait import Trait
from ..scenario import Scenario
from .base import Arrays, Kind, count_peers, group_means, mean_and_spreads

if TYPE_CHECKING:
    from ..browser.field import Field, ShownQuestion

# As shares of the scale's range:
NOISE = 0.15  # of a rater whose odds of an error are 1 to 19, as a careful worker's are
TOLERANCE = 0.125  # within which a rating counts as right: half a point of five

NOISE_POWER = 0.25  # noise grows with this power of the odds of an error
SCALE_USE_SPREAD = 0.2  # between raters, of the log of how widely they use the scale
MOST_POINTS = 11  # a pilot with more values than this has numbers, not a scale


class Rating(Kind):
    NAME = "rating"
    IN_SURVEYS = True
    DEFAULTS: ClassVar = {"labels": ["1", "2", "3", "4", "5"]}
    SHOWN_TRAITS = ("bias", "spread", "noise", "reversed")
    SEARCH_RANGES: ClassVar = Kind.SEARCH_RANGES | {
        "difficulty": (4.0, -8.0, 0.0),
        "bias_spread": (0.0, 0.4, 0.1),
        "score_spread": (0.02, 0.45, 0.24),
    }
    FIELDS = (
        "input[type=range], input[type=number]:is([data-ct-answer], [data-ct-answer] *), "
        ":is(input[type=radio], input[type=number], select:not([multiple]))"
        ":is([data-ct-kind=rating], [data-ct-kind=rating] *)"
    )

    def __init__(self, scenario: Scenario) -> None:
        super().__init__(scenario)
        numbers = pd.to_numeric(pd.Series(list(scenario.labels)), errors="coerce").to_numpy(float)
        self._worded = not scenario.bounds and not np.isfinite(numbers).all()
        self._points = np.arange(1.0, len(numbers) + 1) if self._worded else np.sort(numbers)
        self._low, self._high = map(float, scenario.bounds or self._points[[0, -1]])
        self._range = self._high - self._low
        if not 0 < self._range < np.inf or (scenario.bounds and scenario.step > self._range):
            raise InputError("a scale must run from a lower to a higher number, a `step` or more")
        self._mean = self._low + scenario.score_mean * self._range

    @property
    def options(self) -> list[str]:
        """A scale's points, lowest first, or a number's lowest and highest value."""
        ends = self._allowed(np.array([self._low, self._high]))
        points = ends if self.scenario.bounds else self._points
        return [self.as_sent(label) for label in self.labels(points[:, None])]

    def draw_truth(self, rng: np.random.Generator) -> np.ndarray:
        mean, variance = self.scenario.score_mean, self.scenario.score_spread**2
        size = max(mean * (1 - mean) / variance - 1, 0.2)  # a beta distribution can be no wider
        shares = rng.beta(mean * size, (1 - mean) * size, (self.scenario.tasks, 1))
        return self._low + self._range * shares

    def draw_shared_errors(self, truth: np.ndarray, rng: np.random.Generator) -> Arrays:
        return {"copied": self._at_random(len(truth), rng)}

    def labels(self, codes: np.ndarray) -> Any:
        values = codes[:, 0]
        if self._worded:
            words = list(self.scenario.labels)
            return pd.Categorical.from_codes(values.astype(int) - 1, pd.Index(words), ordered=True)
        grid = np.array([self._low, self.scenario.step]) if self.scenario.bounds else self._points
        return values if (grid % 1).any() else values.astype(int)

    def true_labels(self, truth: np.ndarray) -> np.ndarray:
        return truth[:, 0]

    def is_right(self, codes: np.ndarray, truth: np.ndarray) -> np.ndarray:
        nearest = codes == self._allowed(truth)
        return (nearest | (abs(codes - truth) <= TOLERANCE * self._range))[:, 0]

    def draw_traits(self, workers: pd.DataFrame, rng: np.random.Generator) -> Arrays:
        count, variety = len(workers), workers["variety"].to_numpy()
        bias = workers["bias"].to_numpy() + rng.normal(0, self.scenario.bias_spread * variety)
        accuracy = workers["accuracy"].to_numpy().clip(1e-3)
        odds = (1 - accuracy) / accuracy * np.exp(self.scenario.difficulty)
        return {
            "bias": bias * self._range,
            "spread": workers["spread"].to_numpy() * rng.lognormal(0, SCALE_USE_SPREAD * variety),
            "noise": NOISE * self._range * (19 * odds) ** NOISE_POWER,
            "reversed": workers["confuses"].to_numpy() > 0.5,
            "favorite": self._at_random(count, rng),
            "guesses_favorite": rng.random(count) < workers["habit"].to_numpy(),
        }

    def answer(
        self,
        tasks: Tasks,
        task: np.ndarray,
        trait: Trait,
        read: np.ndarray,
        copied: np.ndarray,
        rng: np.random.Generator,
    ) -> np.ndarray:
        noise = rng.normal(0, trait("noise") * np.exp(NOISE_POWER * tasks.difficulty[task]))
        score = self._mean + trait("spread") * (tasks.truth[task, 0] - self._mean)
        rating = score + trait("bias") + noise
        rating = np.where(trait("reversed"), self._low + self._high - rating, rating)
        at_random = self._at_random(len(task), rng)
        guess = np.where(trait("guesses_favorite"), trait("favorite"), at_random)
        unread = np.where(copied, tasks.shared_errors["copied"][task], guess)
        return np.where(read, self._allowed(rating), unread)[:, None]

    @staticmethod
    def as_sent(label: Any) -> str:
        return label if isinstance(label, str) else f"{label:.15g}"

    @staticmethod
    def usable(pilot: pd.DataFrame) -> pd.DataFrame:
        """With numbers for labels, and no "don't know", unless the scale is in words."""
        labels = pilot["label"]
        numbers = pd.to_numeric(labels.astype(object), errors="coerce").astype(float)
        if np.isfinite(numbers).mean() > 0.5:
            return pilot.assign(label=numbers)[np.isfinite(numbers)]
        if isinstance(labels.dtype, pd.CategoricalDtype) and labels.cat.ordered:
            return pilot
        raise InputError(
            "the order of the pilot's scale is unknown: give its ratings as numbers, "
            "or as an ordered categorical column"
        )

    @staticmethod
    def settings_like(pilot: pd.DataFrame) -> dict[str, Any]:
        values = _numbers(pilot["label"])
        points = np.unique(values)
        if isinstance(pilot["label"].dtype, pd.CategoricalDtype):
            points = np.arange(1, len(pilot["label"].cat.categories) + 1)
            scale: dict[str, Any] = {"labels": list(pilot["label"].cat.categories)}
        elif len(points) <= MOST_POINTS:
            scale = {"labels": [Rating.as_sent(point) for point in points]}
        else:
            step = max(np.diff(points).min(), np.ptp(points) / 10_000)
            scale = {"bounds": points[[0, -1]], "step": float(f"{step:.3g}")}
        mean = (values.mean() - points[0]) / (np.ptp(points) or 1)
        return scale | {"score_mean": np.clip(mean, 0.01, 0.99)}

    def statistics(self, task: np.ndarray, worker: np.ndarray, labels: pd.Series) -> list[float]:
        """Closeness to the task's other ratings; raters' offsets; and how much tasks differ."""
        values = _numbers(labels)
        peers = (np.bincount(task, values)[task] - values) / count_peers(task)
        offsets = group_means(values - peers, worker)
        closeness = -abs(values - peers - offsets)
        covariance = np.mean((values - values.mean()) * (peers - values.mean()))
        return [*mean_and_spreads(closeness, task, worker), abs(offsets).mean(), covariance]

    def hosted_settings(self) -> dict[str, Any]:
        bounds = self.scenario.bounds
        return {"range": bounds} if bounds else {"labels": list(self.scenario.labels)}

    @staticmethod
    def settings_for(question: "ShownQuestion", scenario: Scenario) -> dict[str, Any]:
        if not question.number:
            # Among numbers, a word such as "Don't know" is no point of the scale.
            numbers = [option for option in question.fields if np.isfinite(_number(option))]
            labels = numbers if 2 * len(numbers) > len(question.fields) else list(question.fields)
            return {"labels": labels, "bounds": None}
        low, high, step = question.number
        return {"bounds": [low, high], "step": step}

    @staticmethod
    def on_page(label: Any, question: "ShownQuestion") -> str:
        """A page may write 3 as "3.0" or "+3"."""
        if question.number or isinstance(label, str):
            return Rating.as_sent(label)
        return next(option for option in question.fields if _number(option) == label)

    @staticmethod
    async def enter(field: "Field", label: str) -> None:
        if field.question.number:
            await field.fill(label)
        else:
            await field.choose([label])

    def _allowed(self, values: np.ndarray) -> np.ndarray:
        """The nearest value that the field takes."""
        if not self.scenario.bounds:
            return self._points[np.searchsorted((self._points[1:] + self._points[:-1]) / 2, values)]
        step = self.scenario.step
        steps = np.rint((values - self._low) / step).clip(0, np.floor(self._range / step + 1e-9))
        return (self._low + step * steps).round(10)

    def _at_random(self, count: int, rng: np.random.Generator) -> np.ndarray:
        if self.scenario.bounds:
            return self._allowed(rng.uniform(self._low, self._high, count))
        return rng.choice(self._points, count)


def _numbers(labels: pd.Series) -> np.ndarray:
    """Words count from 1."""
    worded = isinstance(labels.dtype, pd.CategoricalDtype)
    return (labels.cat.codes + 1 if worded else labels).to_numpy(float)


def _number(text: str) -> float:
    """NaN for a word."""
    return float(pd.to_numeric(text, errors="coerce"))
