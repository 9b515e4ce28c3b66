from functools import cached_property

import numpy as np
import pandas as pd

from ..single.base import Aggregator
from ..single.majority_vote import MajorityVote
from .base import ThresholdAggregator


class BinaryRelevance(ThresholdAggregator):
    """Each label is a yes-or-no question of its own, by default settled by majority vote.

    base_aggregator: the single-choice aggregator for each label.
    threshold: a task gets each label whose probability is above this.

    `fit_predict` returns a list of labels by task.

    >>> import pandas as pd
    >>> from crowdtell.estimators import BinaryRelevance
    >>> answers = pd.DataFrame({"task": [1, 1, 1, 2, 2, 2], "worker": ["a", "b", "c"] * 2})
    >>> answers["label"] = [["joy", "fear"], ["joy", "fear"], ["joy"], [], [], []]
    >>> BinaryRelevance().fit_predict(answers).to_dict()
    {1: ['fear', 'joy'], 2: []}
    """

    default_base = MajorityVote

    def __init__(self, base_aggregator: Aggregator | None = None, threshold: float = 0.5) -> None:
        self.base_aggregator = base_aggregator
        self.threshold = threshold

    @cached_property
    def aggregators_(self) -> dict[object, Aggregator]:
        """For each label, its aggregator, fitted on 1 for ticked and 0 for not.

        They are fitted anew, since keeping them all would take the answers times the labels.
        """
        answers, fitted = self._answers, {}
        ids = {"task": answers.tasks[answers.task], "worker": answers.workers[answers.worker]}
        for label, column in zip(answers.labels, answers.members.T.tocsr(), strict=True):
            ticked, gold = column.toarray().ravel().astype(np.int8), None
            if answers.gold is not None:
                gold = pd.Series(ticked[answers.gold], answers.tasks)[answers.gold >= 0]
            data = pd.DataFrame({**ids, "label": ticked[answers.choice]})
            fitted[label] = self._base().fit(data, gold)
        return fitted

    def label_subsets(self, labels: int) -> list[list[int]]:
        return [[label] for label in range(labels)]
