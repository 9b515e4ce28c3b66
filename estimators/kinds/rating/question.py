"""A rating: a point of an ordered scale, or a plain number."""

from collections.abc import Hashable, Sequence
from dataclasses import replace
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy import sparse

from crowdtell.schema import InputError

from ...encoding import codes
from ...phrases import count, quote, some
from ...reliability import Disagreement, midranks, on_a_line
from ..base import Encoded, Goal, Labelling, Outcomes, Question
from ..fitting import Model, Prior
from ..mistakes import Mistakes
from ..single import SingleChoice
from .agreement import Closeness, follows_the_crowd
from .model import CHOSEN, RATED, RatingModel, WithClasses
from .scale import Scale, read_numbers, read_values
from .words import order_words

WIDE = 0.4  # the share of the scale from which a score's interval calls for a review
THIRDS = (-0.43, 0.43)  # of a normal distribution
BANDS = 5  # into which the scores of a long scale are counted


class Rating(Question):
    """An answer is a position in `options.labels`. Chosen labels have the type `CHOSEN`."""

    kind = "rating"
    method = (
        "a congeneric model of ratings (Jöreskog, 1971), with each rater's bias, spread and noise "
        "pooled toward the crowd's"
    )
    error_unit = "points"
    ordered = True
    options: Scale

    @classmethod
    def encode(cls, answers: pd.DataFrame, gold: pd.Series, order: Sequence | None) -> Encoded:
        given = answers["label"]
        if isinstance(given.dtype, pd.CategoricalDtype):
            order, given = order or list(given.cat.categories), pd.Series(np.asarray(given))
        if order:  # so that a point which nobody chose still has its label
            gold = pd.concat([gold, pd.Series(list(order))]) if len(gold) else pd.Series(order)
        answer, labels = codes(given)
        extra = pd.Index(gold.unique())
        labels = labels.append(extra[~extra.isin(labels)]) if len(extra) else labels
        uses = np.bincount(answer, minlength=len(labels))
        values = read_values(labels, uses, order)
        rated = np.isfinite(values)
        if not (rated & (uses > 0)).any():
            raise InputError(_no_order(labels[uses > 0], order, answers))
        on_scale = values[rated if order else rated & (uses > 0)]
        scale = Scale(labels, values, uses, float(on_scale.min()), float(on_scale.max()))
        truth = labels.get_indexer(pd.Index(gold))[: len(gold) - len(order or ())]
        return Encoded(answer, truth, scale)

    @classmethod
    def pool(cls, labels: pd.Series, order: Sequence | None) -> Hashable:
        """Small questions are fitted together only if they have one scale."""
        if order:
            return tuple(order)
        distinct = pd.Index(labels.unique())
        numbers = read_numbers(distinct)
        if np.isfinite(numbers).any():
            return np.nanmin(numbers), np.nanmax(numbers)
        return frozenset(order_words(distinct) or distinct)

    @property
    def level(self) -> str:
        return "interval" if self.options.points is None else "ordinal"

    @property
    def values(self) -> np.ndarray:
        """By answer; NaN for "don't know"."""
        return self.options.values[self.answer]

    @property
    def scale(self) -> Scale:
        return self.options

    def choose(self, picks: np.ndarray) -> np.ndarray:
        scale, chosen = self.options, np.zeros(len(picks), CHOSEN)
        chosen["value"] = scale.nearest(picks) if scale.points is None else scale.points[picks]
        chosen["other"] = RATED
        return chosen

    def values_of(self, chosen: np.ndarray) -> np.ndarray:
        return chosen["value"]

    def decode(self, chosen: np.ndarray) -> Any:
        scale, rated = self.options, chosen["other"] == RATED
        labels = np.empty(len(chosen), object)
        labels[rated] = scale.labels_for(chosen["value"][rated])
        labels[~rated] = scale.labels[chosen["other"][~rated]]
        return pd.Series(labels).infer_objects().array

    def model(self) -> Model:
        """Where workers agree on the very point, it is a class, and the label is found as one."""
        values, points = self.values, self.options.points
        rated = np.isfinite(values)
        if points is not None:
            task, point = self.task[rated], points.searchsorted(values[rated])
            follows = follows_the_crowd(task, self.worker[rated], point)
            closeness = Closeness.of(task[follows], point[follows])
            if closeness and closeness.points_are_classes:
                return WithClasses(self)
        return RatingModel(self)

    def opinion_model(self) -> Model:
        return RatingModel(self)

    def choices(self) -> pd.Series:
        return pd.Series(self.options.values, self.options.labels)

    def tally(self) -> Labelling:
        """A score is the crowd's view already, with the raters' biases taken out."""
        return RatingModel(self).fit(Prior.flat(self)).labelling

    def aggregate(self, method: str) -> Labelling:
        """The classic methods know no order, so they give the label and the model the score."""
        return self.with_labels(self.tally(), self.as_choice().aggregate(method))

    def as_choice(self) -> SingleChoice:
        return replace(SingleChoice(**self.fields()), options=self.options.labels)

    def with_labels(self, scored: Labelling, voted: Labelling) -> Labelling:
        """The scores of the one, with the labels of the other, which are of `as_choice`."""
        chosen = np.zeros(self.tasks, CHOSEN)
        chosen["value"] = self.options.values[voted.chosen]
        chosen["other"] = np.where(np.isnan(chosen["value"]), voted.chosen, RATED)
        probabilities = scored.probabilities
        if voted.probabilities is not None and (outcomes := self.outcomes()):
            probabilities = voted.probabilities @ outcomes.members
        return replace(
            scored, chosen=chosen, confidence=voted.confidence, probabilities=probabilities
        )

    def matches(self, chosen: np.ndarray, task: np.ndarray, answer: np.ndarray) -> np.ndarray:
        """On a long scale, whether it is close."""
        scale = self.options
        allowed = scale.tolerance if scale.points is None else 0
        near = abs(scale.values[answer] - chosen["value"][task]) <= allowed
        return near | (answer == chosen["other"][task])

    def classes(self, chosen: np.ndarray) -> np.ndarray:
        """The band of the scale."""
        share = (np.nan_to_num(chosen["value"]) - self.options.low) / self.options.range
        return (share * BANDS).astype(int).clip(0, BANDS - 1)

    def as_classes(self) -> Self:
        """Low, middling or high for its rater, which no use of the scale changes."""
        values = self.values
        rated = np.isfinite(values)
        center, spread = values[rated].mean(), values[rated].std() or 1
        standard = np.nan_to_num(values - center) / spread
        counts = np.bincount(self.worker, rated) + 1
        standard -= (np.bincount(self.worker, standard) / counts)[self.worker]
        standard /= np.sqrt((np.bincount(self.worker, standard**2) + 1) / counts)[self.worker]
        gold = np.digitize((self.options.values[self.gold] - center) / spread, THIRDS)
        answer = np.where(rated, np.digitize(standard, THIRDS), len(THIRDS) + 1)
        return replace(self, answer=answer, gold=np.where(self.gold < 0, -1, gold))

    def mistakes(self, chosen: np.ndarray) -> Mistakes:
        """None: a rating that is higher than the others' is no mistake."""
        return Mistakes()

    def outcomes(self) -> Outcomes | None:
        scale = self.options
        if scale.points is None:
            return None
        members = sparse.csr_array(scale.values[:, None] == scale.points, dtype=float)
        return Outcomes(members, pd.Index(scale.labels_for(scale.points).tolist()))

    @property
    def numbers(self) -> np.ndarray:
        return np.nan_to_num(self.options.values)

    def positions(self) -> sparse.csr_array:
        return sparse.csr_array(self.numbers[:, None])

    def comparable(self) -> np.ndarray:
        return np.isfinite(self.values)

    def disagreement(self, counts: sparse.csr_array) -> Disagreement:
        ordinal = self.level == "ordinal"
        return on_a_line(counts, midranks(counts, self.numbers) if ordinal else self.numbers)

    def label_counts(self, chosen: np.ndarray) -> list[tuple[Any, int]]:
        if self.options.points is not None:
            return list(pd.Series(self.decode(chosen)).value_counts().items())
        edges = np.linspace(self.options.low, self.options.high, BANDS + 1)
        bands = self.classes(chosen[chosen["other"] == RATED])
        return [
            (f"{edges[band]:.4g} to {edges[band + 1]:.4g}", tasks)
            for band, tasks in enumerate(np.bincount(bands).tolist())
            if tasks
        ]

    def expected_errors(self, labelling: Labelling) -> np.ndarray:
        """The mean absolute error of a normal posterior is 0.24 of its 90 % interval."""
        return 0.2425 * _widths(labelling)

    def errors(self, labelling: Labelling, task: np.ndarray, gold: np.ndarray) -> np.ndarray:
        return abs(labelling.columns["score"][task] - self.options.values[gold])

    def needs_review(self, labelling: Labelling) -> np.ndarray:
        return ~(_widths(labelling) <= WIDE * self.options.range) & (not self.opinion)

    def worth(self, labelling: Labelling, trust: np.ndarray, goal: Goal) -> np.ndarray:
        """The width of the interval as a share of the scale, over the answers that it has."""
        widths = np.nan_to_num(_widths(labelling))
        widths[(self.answers == 0) & (self.gold < 0)] = self.options.range
        if goal.width:
            wanted = widths > goal.width
        else:
            wanted = widths > (WIDE * self.options.range if goal.confidence else 0)
        return wanted * widths / self.options.range / self.answers.clip(1)

    def notes(self) -> list[str]:
        scale, notes = self.options, []
        where = "" if self.name is None else f" in {quote(self.name)}"
        unrated = np.isnan(scale.values) & (scale.uses > 0)
        if unrated.any():
            notes.append(
                f"Took {count(scale.uses[unrated].sum(), 'answer')}{where} as no rating: "
                f"{some(scale.labels[unrated])}."
            )
        if scale.points is not None:
            words = pd.Index(scale.labels_for(scale.points))
            if np.isnan(read_numbers(words)).any():
                notes.append(
                    f"Numbered the scale{where} from 1, in this order: {some(words, 12)}. "
                    "--scale gives another."
                )
        return notes


def _widths(labelling: Labelling) -> np.ndarray:
    return labelling.columns["score_high"] - labelling.columns["score_low"]


def _no_order(labels: pd.Index, order: Sequence | None, answers: pd.DataFrame) -> str:
    where = f" to {quote(answers['question'].iloc[0])}" if "question" in answers else ""
    if order:
        return f"no answer{where} is on the scale {some(order, 12)}; they are {some(labels, 12)}"
    return (
        f"the ratings{where} are not numbers, and their order is not known: {some(labels, 12)}. "
        "Give it, lowest first, with --scale A,B,C"
    )
