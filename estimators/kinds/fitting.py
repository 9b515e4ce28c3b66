"""What a kind's model takes and gives."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol, Self

import numpy as np
from scipy.special import expit, logit

from ..constants import PRIOR_ANSWERS, STATE_SHARES
from .base import Labelling, Question

# A worker follows the tasks, has a systematic misunderstanding, or does not attend to them.
CAREFUL, MISTAKEN, CARELESS = range(3)
CERTAIN = 100  # a log likelihood ratio past which nothing changes
TOLERANCE, MOST_ROUNDS = 1e-4, 200  # of a fit: the mean change in a task's probabilities
STRENGTHS = 2.0 ** np.arange(2, 9)  # that a prior on a worker may have, in answers


def if_careful(strength: float, careful: np.ndarray) -> np.ndarray:
    """By worker. Those who are not careful are not like the crowd, and so are pooled least."""
    return STRENGTHS[0] * (strength / STRENGTHS[0]) ** careful


@dataclass(frozen=True)
class Prior:
    """What the rest of the analysis knows, for a question's model to use.

    states: worker by state, its probability given the whole job's last fit.
    log_odds_ratio: by worker, of a right answer against the crowd's, from behavior and history.
    strength: by worker, how many answers a prior on their accuracy is worth.
    weight: by answer, how far it counts: 0 if the content was not seen, and a share of 1 among
        workers who copy each other. It is the same in every fit of a model.
    shift: by answer, what its behavior adds to its log-odds of being right.
    """

    states: np.ndarray
    log_odds_ratio: np.ndarray
    strength: np.ndarray
    weight: np.ndarray
    shift: np.ndarray

    @classmethod
    def flat(cls, question: Question) -> Self:
        workers, answers = len(question.workers), len(question.task)
        return cls(
            np.tile(STATE_SHARES, (workers, 1)),
            np.zeros(workers),
            np.full(workers, float(PRIOR_ANSWERS)),
            np.ones(answers),
            np.broadcast_to(0.0, answers),
        )

    @property
    def careful(self) -> np.ndarray:
        return self.states[:, CAREFUL]

    def around(self, crowd: float, guess: float, weight: np.ndarray) -> np.ndarray:
        """Each worker's expected rate, where a guesser has `guess`, and `crowd` is the mean of the
        workers by `weight`. That mean holds some guesses, as short records do not show who guesses.
        Allowing for them twice would lower it in every round of a fit."""
        careless = self.states[:, CARELESS]
        guessed = weight @ careless / (weight.sum() + 1)
        attentive = min(guess + (crowd - guess) / (1 - guessed), (1 + crowd) / 2)
        attentive = max(attentive, crowd)
        return (1 - careless) * expit(logit(attentive) + self.log_odds_ratio) + careless * guess


@dataclass(frozen=True)
class Estimate:
    """What a model makes of a question.

    right: by answer, the probability that it is wholly right.
    credit: the same, with part marks for an answer that is partly right.
    chance_agreement: by distinct answer, the credit that it would earn on a task taken at random.
    log_likelihood: worker by state, that of their answers given everyone else's. Only the
        differences within a row matter, and a row of zeros says nothing.
    describe: from a worker and their verdict to its reason, where matches with the label would
        not explain it.
    agreement: how far workers agree beyond chance, the most that they could, and the variance of
        that among guessers, where equal answers to one task are not what shows it.
    toward_accuracy: by answer, what it adds to its worker's accuracy, where that is not `right`.
    """

    labelling: Labelling
    right: np.ndarray
    credit: np.ndarray
    chance_agreement: np.ndarray
    log_likelihood: np.ndarray
    describe: Callable[[int, str], str] | None = None
    agreement: tuple[float, float, float] | None = None
    toward_accuracy: np.ndarray | None = None


class Model(Protocol):
    def fit(self, prior: Prior) -> Estimate:
        """Called first with a flat prior, and again with all that is known of each worker."""
