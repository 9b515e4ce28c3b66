"""Jobs with one answer per task and little gold, where only the prediction can check a person.

Where the two differ, either may be wrong. People are overruled only if the job shows that they
err: some workers depart from the prediction more than others do, or in ways of their own.
"""

import numpy as np
from scipy.optimize import minimize
from scipy.special import logsumexp, softmax

from ...constants import PRIOR_ANSWERS, UNCHECKED
from .logit import MOST_TASKS

SHOWN = 3.0  # a log Bayes factor of 20 to 1
STRENGTH = 2 * PRIOR_ANSWERS  # of the prior on a worker's rate of guessing
ROUNDS = 30
GUESS_RATES = (0, 0.05, 0.1, 0.2, 0.3, 0.4)
CHI_SQUARE = 2.71  # one-sided, at 5 %
VARIANCES = np.geomspace(0.01, 30, 20)  # of workers' effects, over that of their estimates


def with_guesses(predicted: np.ndarray, given: np.ndarray, worker: np.ndarray) -> np.ndarray:
    """A worker gives the true label, or else guesses with label shares of their own (Hovy et al.,
    2013). The true label follows the prediction, sharpened (Raykar et al., 2010). Fitted by EM.

    predicted, given: answer by label; `given` has a single 1 in each row. Returns beliefs alike.
    """
    logs, usual, answers = np.log(predicted), given.mean(axis=0), np.bincount(worker)
    rate = np.full(len(answers), 1 - UNCHECKED)
    guess_shares, power, shift = np.tile(usual, (len(answers), 1)), 1.0, np.zeros(len(usual))
    label = given.argmax(axis=1)
    for _ in range(ROUNDS):
        truth = softmax(power * logs + shift, axis=1)
        right = (truth * given).sum(axis=1)
        by_guess = rate[worker] * guess_shares[worker, label]
        guessed = by_guess / (by_guess + (1 - rate[worker]) * right)
        beliefs = guessed[:, None] * truth + (1 - guessed[:, None]) * given
        rate = (np.bincount(worker, guessed) + STRENGTH * (1 - UNCHECKED)) / (answers + STRENGTH)
        guess_shares = np.tile(PRIOR_ANSWERS * usual, (len(answers), 1))
        np.add.at(guess_shares, (worker, label), guessed)
        guess_shares /= guess_shares.sum(axis=1, keepdims=True)
        mean = (truth * logs).sum(axis=1)
        variance = ((truth * logs**2).sum(axis=1) - mean**2).sum()
        power += np.clip(((beliefs * logs).sum() - mean.sum()) / (variance + 1), -0.5, 0.5)
        shift += 0.7 * np.log((beliefs.sum(axis=0) + 1) / (truth.sum(axis=0) + 1))
    return beliefs


def some_are_guesses(predicted: np.ndarray, given: np.ndarray) -> bool:
    """Whether answers stray even where the prediction is surest, more than a prediction that is
    merely imperfect would have them. By a likelihood ratio test of the rate of guessing."""
    step = 1 + len(given) // MOST_TASKS
    logs, given = np.log(predicted[::step]), given[::step]
    guess = given @ given.mean(axis=0)

    def loss(weights: np.ndarray, rate: float) -> tuple[float, np.ndarray]:
        power, shift = weights[0], weights[1:]
        truth = softmax(power * logs + shift, axis=1)
        right = (1 - rate) * (truth * given).sum(axis=1) + 1e-300
        either = right + rate * guess
        errors = (truth - given) * (right / either)[:, None]
        slope = np.append((errors * logs).sum(), errors.sum(axis=0) + shift)
        return shift @ shift / 2 - np.log(either).sum(), slope

    start = np.append(1, np.zeros(given.shape[1]))
    never, *others = (minimize(loss, start, (x,), "L-BFGS-B", jac=True).fun for x in GUESS_RATES)
    return bool(2 * (never - min(others)) > CHI_SQUARE)


def workers_differ(predicted: np.ndarray, given: np.ndarray, worker: np.ndarray) -> bool:
    """In how closely they follow the prediction, or in the labels that they favor beyond it."""
    lead = predicted - (predicted**2).sum(axis=1, keepdims=True)
    follows = (lead * given).sum(axis=1, keepdims=True)
    closeness = _evidence(follows, (predicted * lead**2).sum(axis=1, keepdims=True), worker)
    free = 1 - 1 / given.shape[1]  # a worker's shares add up to 1
    favor = _evidence(given - predicted, predicted * (1 - predicted), worker) * free
    return bool(logsumexp(np.append(closeness, favor), b=0.5 / len(VARIANCES)) > SHOWN)


def _evidence(scores: np.ndarray, variances: np.ndarray, worker: np.ndarray) -> np.ndarray:
    """For each of `VARIANCES`, the log Bayes factor for normal effects of workers on the scores."""
    total, variance = (
        np.column_stack([np.bincount(worker, column) for column in table.T])
        for table in (scores - scores.mean(axis=0), variances)
    )
    priors = VARIANCES / max(variance.mean(), 1e-9)
    return np.array(
        [(total**2 * g / (1 + g * variance) - np.log1p(g * variance)).sum() / 2 for g in priors]
    )
