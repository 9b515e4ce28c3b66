"""How each rater uses the scale, in its own points and in words."""

from typing import TYPE_CHECKING

import numpy as np

from ...encoding import count_pairs
from ...phrases import count, quote
from ..fitting import MISTAKEN
from .raters import Raters
from .transform import Transform

if TYPE_CHECKING:
    from .question import Rating

NOTABLE_BIAS, NOTABLE_SPREAD = 0.1, 1.4  # a share of the scale's range, and a ratio
NEARLY_ALWAYS, FEWEST = 0.9, 10


class Usage:
    """Arrays are by rater. `curve` takes a mean rating from the standard scale to the raters'."""

    def __init__(
        self,
        question: "Rating",
        raters: Raters,
        transform: Transform,
        curve: tuple[np.ndarray, np.ndarray],
    ) -> None:
        self.question, self.raters, self.transform = question, raters, transform
        self.bias = np.interp(raters.bias, *curve) - np.interp(raters.usual_bias, *curve)
        self.spread = raters.spread / raters.usual_spread
        self.noise = np.sqrt((raters.spread**2 - raters.slope**2).clip(0)) * transform.deviation
        sums = raters.sums
        self.correlation = (sums.ym / np.sqrt(sums.yy * sums.mm + 1e-12))[:, 0]
        self.compared = np.bincount(question.worker, question.checked[question.task]).astype(int)
        self.typical = np.quantile(
            self.correlation, 0.5, weights=self.compared + 1e-9, method="inverted_cdf"
        )
        uses = count_pairs(question.worker, question.answer)
        self.favorite = uses.argmax(axis=1)
        self.times = uses.max(axis=1).toarray().ravel().astype(int)
        self.answers = np.bincount(question.worker)
        self.one_rating = (self.times >= NEARLY_ALWAYS * self.answers) & (self.compared >= FEWEST)

    def columns(self) -> dict[str, np.ndarray]:
        rated = np.bincount(self.raters.worker, minlength=len(self.bias)) > 0
        columns = {"bias": self.bias, "spread": self.spread, "noise": self.noise}
        return {name: np.where(rated, values, np.nan) for name, values in columns.items()}

    def corrected(self) -> np.ndarray:
        """Each rating as a typical rater would have given it."""
        raters = self.raters
        standard = (raters.ratings - raters.bias[raters.worker]) / self.spread[raters.worker]
        return self.transform.to_values(raters.usual_bias + standard)

    def describe(self, worker: int, verdict: str) -> str:
        """The reason for a verdict."""
        compared, answers, times = self.compared[worker], self.answers[worker], self.times[worker]
        if not compared:
            return "Gave no rating that could be compared with gold or another worker's"
        name = self.question.name
        where = "" if name is None else f" in question {quote(name)}"
        if verdict != "keep" and self.one_rating[worker]:
            label = quote(self.question.options.labels[self.favorite[worker]])
            return f"Gave the same rating, {label}, on {times:,} of {answers:,} tasks{where}"
        reason = (
            f"Ratings{where} correlate {self.correlation[worker]:z.2f} with the others' "
            f"over {count(compared, 'task')}"
        )
        if self.raters.states[worker, MISTAKEN] > 0.5:
            if verdict == "retrain":
                return f"{reason}, so they seem to use the scale in reverse"
            return f"{reason}, as do those of other raters who see the tasks the opposite way"
        if verdict == "exclude":
            return f"{reason}, where a typical rater's correlate {self.typical:z.2f}"
        if verdict == "unsure":
            reason += ", which is too few to judge" if compared < FEWEST else ", which leaves doubt"
        return "; ".join([reason, *self._ways(worker)])

    def _ways(self, worker: int) -> list[str]:
        bias, spread, ways = self.bias[worker], self.spread[worker], []
        if abs(bias) >= NOTABLE_BIAS * self.question.options.range:
            size = f"{abs(bias):,.0f}" if abs(bias) >= 10 else f"{abs(bias):.2g}"
            ways.append(f"rates {size} {'higher' if bias > 0 else 'lower'} than others")
        if not 1 / NOTABLE_SPREAD < spread < NOTABLE_SPREAD:
            ways.append(f"uses {'more' if spread > 1 else 'less'} of the scale than others")
        return ways
