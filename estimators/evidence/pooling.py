"""How far each worker's accuracy is pooled toward the crowd's: more where workers are alike."""

import numpy as np

from ..constants import FEW
from ..kinds import Question
from ..kinds.fitting import STRENGTHS, if_careful


def pooling(question: Question, weight: np.ndarray, careful: np.ndarray) -> np.ndarray:
    """By worker, the answers that the prior on their accuracy is worth.

    It comes from how much careful workers differ in plain agreement. A fitted model would overstate
    that: it trusts whoever agreed by chance, and then finds them right.
    """
    task, worker = question.task, question.worker
    weight = weight * careful[worker]
    others = np.bincount(task, weight)[task] - weight
    same = np.bincount(question.choice, weight)[question.choice] - weight
    agreement, counts = same / (others + 1e-9), weight * others.clip(max=1)
    known = np.flatnonzero(question.gold[task] >= 0)
    agreement[known] = question.answer[known] == question.gold[task[known]]
    counts[known] = weight[known]

    trials = np.bincount(worker, counts) + 1e-9
    mean = (counts @ agreement + 0.5) / (trials.sum() + 1)
    rates = np.bincount(worker, counts * agreement) / trials
    within = (counts @ (agreement - mean) ** 2 + 0.25) / (trials.sum() + 1)
    # Where errors fall at random, kappa is the square of the slope of agreement on accuracy.
    shares = np.bincount(question.answer) / len(task)
    chance = min(float(shares @ shares), 0.5)
    kappa = max((mean - chance) / (1 - chance), 0.01)
    accuracy = chance + (1 - chance) * np.sqrt(kappa)
    variances = within * careful / trials + kappa * accuracy * (1 - accuracy) / STRENGTHS[:, None]
    fits = -(np.log(variances) + (rates - mean) ** 2 / variances) @ (careful * (trials > 0.5)) / 2
    fits -= np.log(STRENGTHS / FEW) ** 2 / 4
    return if_careful(STRENGTHS[fits.round(6).argmax()], careful)
