"""A questionnaire: everyone answers the same Likert items in the same order, a page at a time.

An attentive answer follows a graded response model (Samejima, 1969): the item's `location`, plus
its `loading` times the respondent's level of the item's trait, plus noise, cut into the scale.
"""

from collections.abc import Collection
from functools import cached_property

import numpy as np
import pandas as pd

from crowdtell.schema import InputError

from .crowd.acting import draw_behavior
from .crowd.workers import ids
from .scenario import Scenario
from .simulation import ARRIVAL_MILLISECONDS, LOADING_MILLISECONDS, START, Simulation

TRAIT_CORRELATION = 0.25
LOADINGS = (0.5, 0.85)
LOCATION_SPREAD = 0.5
ACQUIESCENCE = 0.15  # how far respondents differ in agreeing, whatever the item says
EXTREMITY = 0.2  # and in the log of how widely they use the scale
HALF_RANGE = 2.2  # in standard deviations, from the middle of the scale to the far side of its end
FAILED_CHECKS = 0.02  # attention checks that an attentive respondent fails
PATTERN_BREAKS = 0.05  # answers that break a line or a pattern
PAGE_JITTER = 0.6  # the spread of a respondent's log times between pages, in their `jitter`


class SurveySimulation(Simulation):
    """`tasks` are the items, `workers` the respondents, and `truth` the checks' right answers."""

    def __init__(self, scenario: Scenario, seed: int) -> None:
        super().__init__(scenario, seed)
        assert scenario.survey
        self._survey, self._points = scenario.survey, len(scenario.labels)
        self._items = self._draw_items(self._rng("items"))
        self.task_ids = self._items.index
        self._page = self._items["page"].to_numpy() - 1
        self._respondents = self._draw_respondents(self._rng("respondents"))

    @cached_property
    def answers(self) -> pd.DataFrame:
        """Each respondent's rows, in the order asked. `seconds` is an equal share of the page's."""
        rng, scenario = self._rng("answers"), self.scenario
        worker, item = np.divmod(np.arange(scenario.answers), scenario.tasks)
        trait, read = self._trait(worker), self._read.ravel()
        behavior = draw_behavior(
            scenario, trait, read, self._tasks.chars[item], np.zeros(len(item)), rng
        )

        page = worker * (self._page[-1] + 1) + self._page[item]
        sizes = np.bincount(page)
        share = np.bincount(page, behavior["seconds"]) / sizes
        share *= rng.lognormal(0, PAGE_JITTER * np.bincount(page, trait("jitter")) / sizes)
        milliseconds = np.ceil(1000 * share).astype(int)[page]
        behavior |= {
            "seconds": milliseconds / 1000,
            "answer_seconds": np.ceil(0.8 * milliseconds) / 1000,
            "away_seconds": np.zeros(len(page)),
        }
        clock = (milliseconds + LOADING_MILLISECONDS).reshape(scenario.workers, -1).cumsum(axis=1)
        clock += rng.integers(ARRIVAL_MILLISECONDS, size=(scenario.workers, 1))
        columns = {
            "task": self.task_ids.take(item),
            "worker": self.worker_ids.take(worker),
            "label": self._labels(self._responses.ravel()),
            "kind": scenario.kind,
            "submitted_at": START + pd.to_timedelta(clock.ravel(), unit="ms"),
            "variant": scenario.variant,
            "input_mode": self._people["input_mode"].array.take(worker),
        }
        return pd.DataFrame(columns | behavior)

    @cached_property
    def truth(self) -> pd.Series:
        checks = self._items["asks_for"].dropna()
        return pd.Series(self._labels(checks.to_numpy(int)), checks.index, name="label")

    @cached_property
    def tasks(self) -> pd.DataFrame:
        """Each item's text, page and trait, and whether it is reverse-keyed."""
        items = self._items[["page", "trait"]].assign(reversed=self._items["loading"] < 0)
        return super().tasks[["text", "chars"]].join(items)

    @cached_property
    def workers(self) -> pd.DataFrame:
        """`attention` is the share of items read; `style` is how the others were answered."""
        workers = self._people[["persona"]].assign(
            attention=self._read.mean(axis=1), answers=self.scenario.tasks
        )
        return workers.join(self._respondents)

    def ask(self, workers: Collection[str], tasks: Collection[str]) -> pd.DataFrame:
        raise InputError("in a survey, everyone has answered every item already")

    def _labels(self, points: np.ndarray) -> object:
        numbers = pd.to_numeric(pd.Series(self.options), errors="coerce").to_numpy(float)
        values = numbers[points] if np.isfinite(numbers).all() else points + 1.0
        return self._kind.labels(values[:, None])

    def _draw_items(self, rng: np.random.Generator) -> pd.DataFrame:
        survey, count = self._survey, self.scenario.tasks
        check = np.zeros(count, bool)
        check[((np.arange(survey.checks) + 0.6) * count / max(survey.checks, 1)).astype(int)] = True
        trait = (np.cumsum(~check) - 1) % survey.traits + 1
        key = np.where(rng.permutation(count) < survey.reversed * count, -1, 1)
        location = key * survey.trait_mean + rng.normal(0, LOCATION_SPREAD, count)
        columns = {
            "page": np.arange(count) // survey.items_per_page + 1,
            "trait": pd.Series(trait, dtype="Int64").mask(check).array,
            "loading": key * rng.uniform(*LOADINGS, count) * ~check,
            "location": location,
            "asks_for": np.where(check, rng.integers(self._points, size=count), np.nan),
        }
        names = ids("q", count) + np.where(check, "_check", "").astype(object)
        return pd.DataFrame(columns, names.rename("task"))

    def _draw_respondents(self, rng: np.random.Generator) -> pd.DataFrame:
        people, pages, traits = self._people, self._page[-1] + 1, self._survey.traits

        def has(name: str) -> np.ndarray:
            return rng.random(len(people)) < people[name].to_numpy()

        later = rng.integers(2, max(pages, 2) + 1, len(people))
        stops = np.select([has("skips"), has("tires") & (pages > 1)], [1, later], 0)
        style = np.select(
            [stops == 0, has("commonest"), has("patterns"), has("habit")],
            ["attentive", "commonest", "pattern", "line"],
            "random",
        )
        common, own = np.split(rng.normal(size=(traits + 1, len(people))), [1])
        levels = TRAIT_CORRELATION**0.5 * common + (1 - TRAIT_CORRELATION) ** 0.5 * own
        columns = {
            "careless": stops > 0,
            "style": style,
            "from_page": pd.Series(stops, dtype="Int64").mask(stops == 0).array,
            **{f"trait_{number}": level for number, level in enumerate(levels, 1)},
        }
        return pd.DataFrame(columns, self.worker_ids)

    @cached_property
    def _read(self) -> np.ndarray:
        """Respondent by item."""
        stops = self._respondents["from_page"].to_numpy(float, na_value=np.inf)
        return self._page + 1 < stops[:, None]

    @cached_property
    def _responses(self) -> np.ndarray:
        """Respondent by item, the point of the scale, from 0."""
        rng = self._rng("responses")
        attentive, asks_for = self._attentive(rng), self._items["asks_for"].to_numpy()
        unread = self._inattentive(attentive, rng)
        passes = np.isfinite(asks_for) & (rng.random(attentive.shape) > FAILED_CHECKS)
        return np.where(self._read, np.where(passes, asks_for, attentive), unread).astype(int)

    def _attentive(self, rng: np.random.Generator) -> np.ndarray:
        items, people = self._items, (self.scenario.workers, 1)
        levels = self._respondents.filter(like="trait_").to_numpy()
        loading, trait = items["loading"].to_numpy(), items["trait"].to_numpy(int, na_value=1) - 1
        noise = rng.normal(size=self._read.shape) * np.sqrt(1 - loading**2)
        value = items["location"].to_numpy() + loading * levels[:, trait] + noise
        value = value * rng.lognormal(0, EXTREMITY, people) + rng.normal(0, ACQUIESCENCE, people)
        return np.digitize(value, np.linspace(-HALF_RANGE, HALF_RANGE, self._points + 1)[1:-1])

    def _inattentive(self, attentive: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        points, (people, items) = self._points, attentive.shape
        at_random = rng.integers(points, size=attentive.shape)
        start = rng.integers(points, size=(people, 1))
        step, period = start + np.arange(items), 2 * points - 2
        shapes = [
            np.minimum(step % period, -step % period),  # up and down
            step % points,  # diagonals
            np.where(step % 2, start, (start + 1) % points),  # two points in turn
        ]
        ways = {
            "line": start,
            "pattern": np.choose(rng.integers(len(shapes), size=(people, 1)), shapes),
            "commonest": np.array([np.bincount(column).argmax() for column in attentive.T]),
        }
        style = self._respondents["style"].to_numpy(str)[:, None]
        given = np.select([style == name for name in ways], list(ways.values()), at_random)
        return np.where(rng.random(attentive.shape) < PATTERN_BREAKS, at_random, given)
