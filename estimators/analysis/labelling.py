"""Each task's label and confidence: from the default model, a named method, or a plain count."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy import sparse

from ..aggregators.methods import make_aggregator
from ..encoding import one_hot
from ..model import Estimate, Question
from ..sets import as_lists
from .job import Asked


@dataclass(frozen=True)
class Labelling:
    """For one question: `chosen`, a matrix of task by label, and each task's confidence."""

    asked: Asked
    chosen: sparse.csr_array
    confidence: np.ndarray

    def labels(self) -> pd.Series:
        """By position among the job's items."""
        asked = self.asked
        if asked.question.multi:
            return pd.Series(as_lists(self.chosen, asked.labels), asked.items)
        return pd.Series(asked.labels.array.take(self.chosen.indices), asked.items)

    def matches(self, task: np.ndarray, answer: np.ndarray) -> np.ndarray:
        """Whether each of these answers is exactly its task's label."""
        if not self.asked.question.multi:
            return self.chosen.indices[task] == answer
        return (self.chosen[task] != self.asked.question.options[answer]).sum(axis=1) == 0


def label(asked: Asked, estimate: Estimate | None, method: str | None) -> Labelling:
    if estimate is None:
        return _by_count(asked)
    if method and len(asked.labels):
        return _by_method(asked, method)
    return Labelling(asked, estimate.chosen, estimate.confidence)


def _by_count(asked: Asked) -> Labelling:
    """For an opinion, the commonest view; its confidence is the share who hold exactly that."""
    question = asked.question
    votes = one_hot(question.task, len(asked.items)).T @ question.options[question.answer]
    votes = sparse.csr_array(votes).sorted_indices()
    if question.multi:
        chosen = sparse.csr_array(votes / question.answers[:, None] > 0.5, dtype=float)
    else:
        chosen = one_hot(votes.argmax(axis=1), len(asked.labels))
    counted = Labelling(asked, chosen, question.answers)
    holders = np.bincount(question.task, counted.matches(question.task, question.answer))
    return replace(counted, confidence=holders / question.answers)


def _by_method(asked: Asked, method: str) -> Labelling:
    question = asked.question
    known = np.flatnonzero(question.gold >= 0)
    given = _values(question, question.answer)
    answers = pd.DataFrame({"task": question.task, "worker": question.worker, "label": given})
    gold = pd.Series(_values(question, question.gold[known]), known) if len(known) else None
    model = make_aggregator(method, question.multi).fit(answers, gold)
    probas = model.probas_.reindex(columns=range(len(asked.labels)), fill_value=0).to_numpy()
    if not question.multi:
        winners = model.labels_.to_numpy()
        confidence = probas[np.arange(len(winners)), winners]
        return Labelling(asked, one_hot(winners, len(asked.labels)), confidence)
    ticked = model.labels_.explode().dropna().astype(int)
    chosen = sparse.csr_array((np.ones(len(ticked)), (ticked.index, ticked)), probas.shape)
    return Labelling(asked, chosen, np.where(chosen.toarray(), probas, 1 - probas).prod(axis=1))


def _values(question: Question, answer: np.ndarray) -> np.ndarray:
    """Answers as an aggregator takes them: label codes, or lists of those."""
    if not question.multi:
        return answer
    sets = as_lists(question.options, pd.RangeIndex(question.options.shape[1]))
    return np.fromiter(sets, object)[answer]
