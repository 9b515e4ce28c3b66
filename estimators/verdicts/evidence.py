"""The plain counts that a verdict rests on, and what others achieved on the same tasks."""

from functools import cached_property

import numpy as np
import pandas as pd

from ..constants import PRIOR_ANSWERS
from ..encoding import compact
from ..evidence.agreement import Agreement
from ..evidence.looks import Looks
from ..evidence.record import Beta
from ..evidence.typical_mistakes import find_typical_mistakes
from ..fit import Fit
from ..job import Job
from ..kinds import Labelling
from ..kinds.fitting import CAREFUL


class Evidence:
    """Arrays are by worker."""

    def __init__(
        self, job: Job, fit: Fit, labellings: list[Labelling], looks: Looks, past: Beta
    ) -> None:
        self.looks, self.past = looks, past
        self.job, self.fit, self.labellings = job, fit, labellings
        self.matches = np.zeros(len(job.worker), bool)
        for each in labellings:
            self.matches[each.question.rows] = each.matches
        self.checked = fit.record.trials.astype(int)
        self.agreed = fit.record.total(self.matches).astype(int)
        self.typical_mistakes = find_typical_mistakes(labellings)

    @cached_property
    def skill(self) -> np.ndarray:
        """Credit beyond chance, as a share of what there was to earn: Cohen's kappa, pooled."""
        by_chance = self.fit.chance_agreement * self.checked
        earned, room = self.fit.record.hits - by_chance, self.checked - by_chance
        return (earned + earned.sum() / max(room.sum(), 1)) / (room + 1)

    @cached_property
    def others_agreement(self) -> np.ndarray:
        """How often careful workers match the final label on the worker's tasks."""
        item, worker, record = self.job.item, self.job.worker, self.fit.record
        weight = self.fit.states[worker, CAREFUL] * record.checked
        hits, answers = (np.bincount(item, x)[item] - x for x in (weight * self.matches, weight))
        usual = weight @ self.matches / max(weight.sum(), 1e-9)
        share = answers.clip(max=1)
        return (record.total(hits / answers.clip(1)) + usual) / (record.total(share) + 1)

    @cached_property
    def shares_tasks(self) -> np.ndarray:
        item = self.job.item
        return self.fit.record.total(np.bincount(item)[item] > 1) > self.checked / 2

    @cached_property
    def judged(self) -> np.ndarray:
        """Whether there are enough checked answers, here or in earlier batches, for a verdict."""
        enough = self.checked + self.past.weight >= PRIOR_ANSWERS
        return self.informative & enough | self.fit.attention.judged

    @cached_property
    def blind(self) -> np.ndarray:
        """Whether the worker usually answers without a look."""
        return (self.looks.usually_unseen() > 0.75) & (self.looks.of >= PRIOR_ANSWERS)

    @cached_property
    def informative(self) -> bool:
        """Whether workers agree, with each other or with gold, otherwise than guessers would."""
        return Agreement(*np.reshape(self.fit.agreements, (-1, 3)).sum(axis=0)).beyond_chance

    @cached_property
    def sameness(self) -> np.ndarray:
        """The share of answers that repeat the worker's commonest to that question."""
        same, answers = np.zeros((2, len(self.checked)))
        for each in self.labellings:
            question, options = each.question, each.question.distinct
            pair, pairs = compact(question.worker * options + question.answer, len(same) * options)
            most = pd.Series(np.bincount(pair)).groupby(pairs // options).max()
            same[question.workers] += most.to_numpy() - 1
            answers[question.workers] += np.bincount(question.worker) - 1
        return same / answers.clip(4)
