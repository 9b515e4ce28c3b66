"""A transcript of a sentence in a made-up language.

A worker who listens gets each word right by their accuracy; an error is the word that many hear
in its place, another word, or a gap. A row of codes is a sentence's words, with NONE for a gap.
"""

from collections.abc import Sequence
from itertools import product
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from scipy.special import expit, logit

from ..crowd.tasks import Tasks
from ..crowd.trait import Trait
from ..scenario import Scenario
from .base import Arrays, Kind, count_peers, mean_and_spreads

if TYPE_CHECKING:
    from ..browser.field import Field, ShownQuestion

NONE = -1
SYLLABLES = ["".join(letters) for letters in product("bdklmnst", "aeiou")]
WORDS = pa.array(["".join(parts) for parts in product(SYLLABLES, SYLLABLES)])
FREQUENCIES = 1 / np.arange(3, len(WORDS) + 3)  # Zipf's law
CUMULATIVE_SHARES = FREQUENCIES.cumsum() / FREQUENCIES.cumsum()[-1]
LEFT_OUT = 0.25  # of errors
GUESSED_WORDS = 4


class Text(Kind):
    NAME = "text"
    SEARCH_RANGES: ClassVar = Kind.SEARCH_RANGES | {"difficulty": (4.0, -4.0, 0.0)}
    LOW_PRIORITY = True
    FIELDS = (
        "textarea[data-ct-answer], "
        ":is(textarea, input[type=text]):is([data-ct-kind=text], [data-ct-kind=text] *)"
    )

    @property
    def options(self) -> list[str]:
        return []

    def draw_truth(self, rng: np.random.Generator) -> np.ndarray:
        tasks, most = self.scenario.tasks, self.scenario.words
        lengths = rng.integers((most + 1) // 2, most + 1, (tasks, 1))
        return np.where(np.arange(most) < lengths, _words(rng.random((tasks, most))), NONE)

    def draw_shared_errors(self, truth: np.ndarray, rng: np.random.Generator) -> Arrays:
        return {"misheard": _words(rng.random(truth.shape)), "copied": self.draw_truth(rng)}

    def labels(self, codes: np.ndarray) -> Any:
        written = codes != NONE
        ends = np.append(0, written.sum(axis=1).cumsum())
        words = pa.LargeListArray.from_arrays(ends, WORDS.take(codes[written]))
        sentences = pc.ascii_capitalize(pc.binary_join(words, " "))
        return pc.binary_join_element_wise(sentences, ".", "").to_pandas().array

    def is_right(self, codes: np.ndarray, truth: np.ndarray) -> np.ndarray:
        """The share of its words."""
        return ((codes == truth) & (truth != NONE)).sum(axis=1) / (truth != NONE).sum(axis=1)

    def draw_traits(self, workers: pd.DataFrame, rng: np.random.Generator) -> Arrays:
        return {
            "favorite": _words(rng.random(len(workers))),
            "guesses_favorite": rng.random(len(workers)) < workers["habit"].to_numpy(),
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
        codes, place = tasks.truth[task], np.arange(self.scenario.words)
        difficulty = self.scenario.difficulty + tasks.difficulty[task]
        error = expit(difficulty - logit(trait("accuracy").clip(1e-3, 1 - 1e-3)))[:, None]
        shares_error = rng.random(codes.shape) < self.scenario.lure
        own_error = rng.random(codes.shape)
        left_out = (rng.random(codes.shape) < LEFT_OUT) & (place > 0)
        erred = np.nonzero((rng.random(codes.shape) < error) & (codes != NONE))
        misheard = tasks.shared_errors["misheard"][task[erred[0]], erred[1]]
        wrong = np.where(shares_error[erred], misheard, _words(own_error[erred]))
        codes[erred] = np.where(left_out[erred], NONE, wrong)
        # One who misunderstands writes down only how it begins.
        codes[np.ix_(trait("confuses") > 0.5, place > self.scenario.words / 3)] = NONE

        unread = ~read
        favorite = (trait("favorite")[unread, None] + place) % len(WORDS)
        at_random = _words(rng.random(codes.shape)[unread])
        guess = np.where(trait("guesses_favorite")[unread, None], favorite, at_random)
        guess[:, GUESSED_WORDS:] = NONE
        shared = tasks.shared_errors["copied"][task[unread]]
        codes[unread] = np.where(copied[unread, None], shared, guess)
        return codes

    @staticmethod
    def choices(label: str, changes: int, options: Sequence[str]) -> list[str]:
        """A change of mind removes the last character, or types it again."""
        return Kind.choices(label, changes, [label[:-1]])

    @staticmethod
    def settings_like(pilot: pd.DataFrame) -> dict[str, Any]:
        typical = pilot["label"].map(lambda text: len(str(text).split())).median()
        return {"words": int(np.clip(typical * 4 / 3, 1, 200))}

    def statistics(self, task: np.ndarray, worker: np.ndarray, labels: pd.Series) -> list[float]:
        """Of an answer's words, the share that its task's other answers have too."""
        found = labels.astype(str).str.lower().str.findall(r"\w+|^\W+$").to_numpy()
        words = pd.DataFrame({"task": task, "word": found}).explode("word").reset_index()
        words = words.drop_duplicates()
        others = words.groupby(["task", "word"], dropna=False)["index"].transform("size") - 1
        shared = others.groupby(words["index"]).mean().to_numpy()
        return mean_and_spreads(shared / count_peers(task), task, worker)

    def hosted_settings(self) -> dict[str, Any]:
        return {}

    @staticmethod
    def settings_for(question: "ShownQuestion", scenario: Scenario) -> dict[str, Any]:
        return {}

    @staticmethod
    async def enter(field: "Field", label: str) -> None:
        await field.fill(label)


def _words(uniform: np.ndarray) -> np.ndarray:
    """A word for each uniform random number, with each word as likely as it is frequent."""
    return CUMULATIVE_SHARES.searchsorted(uniform, side="right").astype(np.int16)
