"""How alike the answers to one task are."""

from functools import cached_property

import numpy as np
import pandas as pd
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cpdist

from .words import Texts

NEIGHBORS = 5  # each answer is compared with so many before it and after it
MOST_WORDS = 2000  # of a text, by which it is compared
TYPICAL = 5000  # pairs, from which chance is estimated


class Peers:
    """Pairs of answers to one task. `similarity` is 1 less their word edit distance as a share of
    the longer. `first` and `second` are positions among the answers."""

    def __init__(self, task: np.ndarray, worker: np.ndarray, sentences: np.ndarray) -> None:
        self.task, self.sentences = task, sentences
        self._order = order = np.lexsort((worker, task))
        sizes = np.bincount(task)
        size, start = sizes[task[order]], (sizes.cumsum() - sizes)[task[order]]
        place, first, second = np.arange(len(order)) - start, [], []
        for step in range(1, NEIGHBORS + 1):
            kept = (2 * step < size) | ((2 * step == size) & (place < step))
            first.append(order[kept])
            second.append(order[(start + (place + step) % size)[kept]])
        self.first, self.second = np.concatenate(first), np.concatenate(second)
        self.similarity = similarities(sentences[self.first], sentences[self.second])

    @cached_property
    def unrelated(self) -> np.ndarray:
        """The similarities of some answers to different tasks."""
        one, other = self._order[
            np.random.default_rng(0).integers(len(self.task), size=(2, TYPICAL))
        ]
        apart = self.task[one] != self.task[other]
        found = similarities(self.sentences[one[apart]], self.sentences[other[apart]])
        return found if len(found) else np.zeros(1)

    def total(self, values: np.ndarray | float, weight: np.ndarray) -> np.ndarray:
        """By answer: the sum over its pairs of their value times the other answer's weight."""
        size = len(self.task)
        as_first = np.bincount(self.first, values * weight[self.second], size)
        return as_first + np.bincount(self.second, values * weight[self.first], size)

    def best(self) -> np.ndarray:
        """The similarity to its nearest peer, of each answer that has one."""
        best = np.full(len(self.task), -1.0)
        np.maximum.at(best, self.first, self.similarity)
        np.maximum.at(best, self.second, self.similarity)
        return best[best >= 0]


def similarities(some: np.ndarray, others: np.ndarray) -> np.ndarray:
    scorer = Levenshtein.normalized_similarity
    one, other = ([sentence[:MOST_WORDS] for sentence in each] for each in (some, others))
    return cpdist(one, other, scorer=scorer, dtype=np.float64)


def resemblance(answers: pd.DataFrame) -> tuple[float, int]:
    """How much more an answer is like its nearest peer than like as many answers to other tasks,
    from 0 to 1; and how many answers have a peer. Unlike a mean, this survives many spammers."""
    task, worker = (pd.factorize(answers[name], sort=True)[0] for name in ("task", "worker"))
    rng, tasks = np.random.default_rng(0), int(task.max()) + 1
    taken = (rng.random(tasks) < TYPICAL / 5 / len(task))[task] | (task < 10)
    task, worker = task[taken], worker[taken]
    sentences = np.array(Texts(answers["label"][taken]).sentences, object)
    best = Peers(task, worker, sentences).best()
    if not len(best):
        return 0.0, 0
    chance = 0.0
    if tasks > 1:
        # Answers are reassigned in turn, so that those to one task go to different ones.
        order = np.lexsort((worker, task))
        turn = np.argsort(np.arange(len(task)) % np.bincount(task).max(), kind="stable")
        chance = Peers(task[order], worker[order], sentences[order[turn]]).best().mean()
    return float((best.mean() - chance) / max(1 - chance, 0.1)), len(best)
