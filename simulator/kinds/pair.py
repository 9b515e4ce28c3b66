"""Which of two items is better.

A task shows two items, or what two systems made of one prompt. A worker who reads it chooses by
Davidson's (1970) model, from the difference in score, the prompt's effect, their own taste and
their bias toward one side. A row of codes is the left item, the right item, the prompt, and the
left one's lead, of which an answer keeps only the sign.
"""

from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np
import pandas as pd
from scipy.special import logit

from crowdtell.schema import InputError
from crowdtell.schema.events import TIE

from ..crowd.tasks import Tasks
from ..crowd.trait import Trait
from ..scenario import Scenario
from .base import Arrays, Kind, mean_and_spreads, peer_agreement

if TYPE_CHECKING:
    from ..browser.field import ShownQuestion

LEFT, RIGHT, PROMPT, LEAD = range(4)
NOT_PLAYED = "comparisons cannot be played in a browser; simulate them without --browser"
ASPECTS = 4  # of an item, for each of which a worker has a liking
SIDE_BIAS = 0.2  # the spread of careful workers' log-odds toward the left
CAREFUL_ACCURACY = 0.95  # of the persona whose slope is 1


class Pair(Kind):
    NAME = "pair"
    SHOWN_TRAITS = ("reliability", "side_bias")
    SEARCH_RANGES: ClassVar = {
        name: Kind.SEARCH_RANGES[name] for name in ("difficulty", "poor_share")
    }
    FIELDS = "input[type=radio]:is([data-ct-kind=pair], [data-ct-kind=pair] *)"

    def __init__(self, scenario: Scenario) -> None:
        super().__init__(scenario)
        if scenario.items < 2:
            raise InputError("comparisons need two `items` or more")
        digits = len(str(scenario.items - 1))
        self.items = pd.Index([f"item{n:0{digits}}" for n in range(scenario.items)], name="item")

    @property
    def options(self) -> list[str]:
        return ["left", "right", TIE] if self.scenario.ties else ["left", "right"]

    def draw_truth(self, rng: np.random.Generator) -> np.ndarray:
        scenario, tasks = self.scenario, self.scenario.tasks
        scores = rng.normal(0, scenario.item_spread, scenario.items)
        self.scores = pd.Series(scores - scores.mean(), self.items, name="score")
        self._aspects = rng.normal(0, ASPECTS**-0.5, (scenario.items, ASPECTS))
        left = rng.integers(scenario.items, size=tasks)
        right = (left + rng.integers(1, scenario.items, size=tasks)) % scenario.items
        prompt, lead = np.zeros(tasks, int), scores[left] - scores[right]
        if scenario.prompts:
            prompt = rng.integers(scenario.prompts, size=tasks)
            _, output = np.unique(prompt * scenario.items + [left, right], return_inverse=True)
            effect = rng.normal(0, scenario.prompt_spread, 2 * tasks)[output.reshape(2, -1)]
            lead += effect[0] - effect[1]
        return np.stack([left, right, prompt, lead], axis=1)

    def draw_shared_errors(self, truth: np.ndarray, rng: np.random.Generator) -> Arrays:
        return {"copied": rng.choice([-1, 1], len(truth))}

    def labels(self, codes: np.ndarray) -> pd.Index:
        return self.items.append(pd.Index([TIE])).take(_chosen(codes))

    def is_right(self, codes: np.ndarray, truth: np.ndarray) -> np.ndarray:
        return _chosen(codes) == _chosen(truth)

    def draw_traits(self, workers: pd.DataFrame, rng: np.random.Generator) -> Arrays:
        count, variety = len(workers), workers["variety"].to_numpy()
        skill = logit(workers["accuracy"].to_numpy().clip(0.5, 0.999)) / logit(CAREFUL_ACCURACY)
        sign = np.where(workers["confuses"].to_numpy() > 0.5, -1, 1)
        likings = rng.normal(0, self.scenario.taste, (ASPECTS, count))
        return {
            "reliability": sign * skill * np.exp(-self.scenario.difficulty / 2),
            "side_bias": rng.normal(0, SIDE_BIAS * variety),
            "favorite": rng.choice([1, -1], count, p=[0.7, 0.3]),
            "guesses_favorite": rng.random(count) < workers["habit"].to_numpy(),
            **{f"liking_{aspect}": liking for aspect, liking in enumerate(likings)},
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
        codes, side = tasks.truth[task], rng.choice([-1, 1], len(task))
        left, right = codes[:, [LEFT, RIGHT]].astype(int).T
        contrast = (self._aspects[left] - self._aspects[right]).T
        taste = sum(trait(f"liking_{aspect}") * each for aspect, each in enumerate(contrast))
        lead = side * trait("reliability") * (codes[:, LEAD] + taste) + trait("side_bias")
        odds = np.exp(lead.clip(-60, 60) / 2)
        tie = 2 * self.scenario.ties / (1 - self.scenario.ties)
        draw = rng.random(len(task)) * (odds + tie + 1 / odds)
        choice = np.select([draw < odds, draw < odds + tie], [1, 0], -1)
        guess = np.where(
            trait("guesses_favorite"), trait("favorite"), rng.choice([-1, 1], len(task))
        )
        unread = np.where(copied, side * tasks.shared_errors["copied"][task], guess)
        shown = np.where(side > 0, [left, right], [right, left])
        return np.stack([*shown, codes[:, PROMPT], np.where(read, choice, unread)], axis=1)

    def columns(self, codes: np.ndarray, behavior: Arrays) -> dict[str, Any]:
        left, right, prompt = codes[:, :LEAD].astype(int).T
        columns = {"left": self.items.take(left), "right": self.items.take(right)}
        return columns | {"prompt": prompt} if self.scenario.prompts else columns

    @staticmethod
    def settings_like(pilot: pd.DataFrame) -> dict[str, Any]:
        return {
            "items": pd.concat([pilot["left"], pilot["right"]]).nunique(),
            "prompts": pilot["prompt"].nunique() if "prompt" in pilot else 0,
            "ties": min((pilot["label"] == TIE).mean(), 0.9),
        }

    def statistics(self, task: np.ndarray, worker: np.ndarray, labels: pd.Series) -> list[float]:
        """The share of a task's other answers that are the same, and how workers differ in it."""
        return mean_and_spreads(peer_agreement(task, labels), task, worker)[:2]

    def hosted_settings(self) -> dict[str, Any]:
        raise InputError(NOT_PLAYED)

    @staticmethod
    def settings_for(question: "ShownQuestion", scenario: Scenario) -> dict[str, Any]:
        raise InputError(NOT_PLAYED)


def _chosen(codes: np.ndarray) -> np.ndarray:
    """The item, or -1 for a tie."""
    lead = codes[:, LEAD]
    return np.select([lead > 0, lead < 0], [codes[:, LEFT], codes[:, RIGHT]], -1).astype(int)
