import numpy as np
from scipy import sparse

from ..single.base import Aggregator
from ..single.dawid_skene import DawidSkene
from .answers import SetAnswers
from .base import SetAggregator, marginals


class LabelPowerset(SetAggregator):
    """Each whole set that occurs is a class, and a task gets the most probable one.

    Over Dawid-Skene, the default, it stands for the dependent model (D-DS) of Duan, Oyama, Sato
    and Kurihara 2014. Over `MajorityVote` it is the vote on whole sets.

    base_aggregator: the single-choice aggregator for the sets.

    `fit_predict` returns a list of labels by task.

    >>> import pandas as pd
    >>> from crowdtell.estimators import LabelPowerset
    >>> answers = pd.DataFrame({"task": [1, 1, 1, 2, 2, 2], "worker": ["a", "b", "c"] * 2})
    >>> answers["label"] = [["joy", "fear"], ["joy", "fear"], ["joy"], [], [], []]
    >>> LabelPowerset().fit_predict(answers).to_dict()
    {1: ['fear', 'joy'], 2: []}
    """

    default_base = DawidSkene

    def __init__(self, base_aggregator: Aggregator | None = None) -> None:
        self.base_aggregator = base_aggregator

    def _choose(self, answers: SetAnswers, model: Aggregator) -> sparse.csr_array:
        self._votes, sets = answers.project(list(range(len(answers.labels))), model.most_cells)
        self._beliefs = model._infer(self._votes)
        self.n_iter_, self.converged_ = model.n_iter_, model.converged_
        return sets[model._winners(self._votes, self._beliefs)]

    def _probas(self) -> np.ndarray:
        return marginals(self._votes, self._beliefs, self._answers.members).clip(max=1).T
