"""The default model of a single choice: pooled confusions, and an allowance for shared errors."""

import numpy as np
from scipy import sparse

from ...constants import FEW, UNCHECKED
from ..base import Labelling, Question
from ..fitting import Estimate, Prior
from ..states import Likelihoods, state_likelihoods
from .candidates import Candidates
from .confusions import Confusions
from .entries import Entries
from .predictions import Predictions
from .shared import with_shared_errors

DECIMALS = 9  # sums in another order differ beyond this, which must not settle a tie


class SingleModel:
    def __init__(self, question: Question) -> None:
        self.question, self.candidates = question, Candidates(question)
        self._entries: Entries | None = None

    def fit(self, prior: Prior) -> Estimate:
        """From a fresh start, or what careless workers did to the last fit would linger."""
        beliefs, votes, evidence, likelihoods = self._infer(prior)
        labelling = self._label(beliefs, votes)
        right = self.candidates.right(beliefs).astype(float, copy=False)
        del beliefs, votes  # they are as long as the job
        classes, tasks = self.candidates.classes, self.question.tasks
        shares = np.bincount(labelling.chosen, minlength=classes) / tasks
        log_likelihood = state_likelihoods(self.question, prior, likelihoods)
        toward_accuracy = self._toward_accuracy(evidence, prior, right)
        return Estimate(
            labelling, right, right, shares, log_likelihood, toward_accuracy=toward_accuracy
        )

    def _infer(self, prior: Prior) -> tuple[np.ndarray, np.ndarray, np.ndarray, Likelihoods]:
        """Beliefs and votes by candidate; by answer, its probability under its task's mean
        evidence; and the answers' likelihoods."""
        candidates = self.candidates
        if self._entries is None:
            self._entries = Entries(candidates, prior.weight)
        confusions = Confusions(self._entries, *self._start(prior))
        confusions.fit(prior)
        predictions = Predictions(self.question, confusions, prior)
        likelihoods, pattern = predictions.likelihoods, predictions.pattern
        del predictions  # like the rates, it is as long as the job
        confusions.forget_rates()
        confusions.scores += candidates.tally(prior.shift * prior.weight)
        beliefs = with_shared_errors(confusions, self.question, prior, pattern)
        beliefs = self._with_few_checked(beliefs, confusions.votes)
        scores = confusions.scores
        scores /= confusions.votes.sum(axis=0).clip(1)
        evidence = candidates.right(candidates.softmax(scores))
        return beliefs, confusions.votes, evidence, likelihoods

    def _toward_accuracy(self, evidence: np.ndarray, prior: Prior, right: np.ndarray) -> np.ndarray:
        """Shares of votes favor whoever has the crowd's bias. So workers are set apart by their
        tasks' mean `evidence` for an answer, put on the scale of `right` by a regression."""
        question = self.question
        free = question.compared(prior.weight) & (question.gold < 0)[question.task]
        toward_accuracy, evidence = right.copy(), evidence[free].astype(float)
        if len(evidence) > FEW:
            evidence -= evidence.mean()
            slope = evidence @ right[free] / (evidence @ evidence + 1e-9)
            toward_accuracy[free] = (right[free].mean() + slope * evidence).clip(0, 1)
        return toward_accuracy

    def _start(self, prior: Prior) -> tuple[np.ndarray, np.ndarray]:
        """Votes, and beliefs from a vote that weighs agreement beyond chance, and gold.

        So a majority that guesses, or clicks one option, does not lead the fit.
        """
        question, candidates, weight = self.question, self.candidates, prior.weight
        votes = candidates.tally(weight)
        others = votes.sum(axis=0)[question.task] - weight
        shares = np.bincount(question.answer, weight) / max(weight.sum(), 1)
        excess = candidates.right(votes) - weight - others * shares[question.answer]
        skill = (candidates.by_worker(excess) / (candidates.by_worker(others) + FEW)).clip(0)
        gold = question.gold[question.task]
        hits, tries = (candidates.by_worker(x) for x in (gold == question.answer, gold >= 0))
        trust = (skill + 1 / FEW) * ((hits + 1) / (tries + 2)) ** 3 * (prior.careful + 1e-3)
        start = candidates.tally(weight * trust[question.worker])
        start[candidates.real] += 1e-12
        beliefs = candidates.with_gold(start / start.sum(axis=0))
        beliefs = self._assume(beliefs, votes, self._unchecked(votes), 1)
        return votes, beliefs

    def _with_few_checked(self, beliefs: np.ndarray, votes: np.ndarray) -> np.ndarray:
        """Until tasks overlap, the model knows too little to be sure of an undisputed answer."""
        unchecked = self._unchecked(votes)
        total = votes.sum(axis=0)
        ignorance = FEW / (FEW + np.count_nonzero((total > 1.5) | (self.question.gold >= 0)))
        unanimous = (votes.max(axis=0) == total) & (total > 1.5) & (self.question.gold < 0)
        beliefs = self._assume(beliefs, votes, unchecked, ignorance)
        unanswered = (total == 0) & (self.question.gold < 0)
        usual = self._usual(votes, unanswered)
        beliefs[:, unanswered] += ignorance * (usual / usual.sum(axis=0) - beliefs[:, unanswered])
        return self._assume(beliefs, votes, unanimous, ignorance**2)

    def _unchecked(self, votes: np.ndarray) -> np.ndarray:
        return (votes.sum(axis=0).round() == 1) & (self.question.gold < 0)

    def _usual(self, votes: np.ndarray, tasks: np.ndarray) -> np.ndarray:
        """The answers' shares: without overlap, the classes' fitted shares are arbitrary."""
        shares = votes.sum(axis=1, keepdims=True) / max(votes.sum(), 1)
        return (shares + 1e-3) * self.candidates.real[:, tasks]

    def _assume(
        self, beliefs: np.ndarray, votes: np.ndarray, tasks: np.ndarray, weight: float
    ) -> np.ndarray:
        """Move undisputed `tasks` toward what is assumed where nothing is known of the crowd."""
        rest, votes = self._usual(votes, tasks), votes[:, tasks]
        given = votes / votes.sum(axis=0)
        rest *= 1 - given
        wrong = (1 - UNCHECKED) ** np.sqrt(votes.sum(axis=0))
        assumed = (1 - wrong) * given + wrong * rest / rest.sum(axis=0)
        beliefs[:, tasks] += weight * (assumed - beliefs[:, tasks])
        return beliefs

    def _label(self, beliefs: np.ndarray, votes: np.ndarray) -> Labelling:
        candidates = self.candidates
        given, labelled = candidates.tally(), candidates.true < candidates.classes
        as_given = (self.question.lone | ~votes.any(axis=0)) & (self.question.gold < 0)
        ranked = np.where(labelled, beliefs.round(DECIMALS) + given * as_given, -1)
        # Of equally probable labels, the one that most answers gave.
        best = np.where(ranked == ranked.max(axis=0), given, -1).argmax(axis=0)
        top = best, np.arange(candidates.tasks)
        kept = labelled.T
        ends = np.append(0, kept.sum(axis=1).cumsum())
        cells = (beliefs.T[kept], candidates.true.T[kept].astype(np.int32), ends)
        probabilities = sparse.csr_array(cells, (candidates.tasks, candidates.classes))
        chosen, confidence = candidates.true[top].astype(np.intp), beliefs[top].astype(float)
        return Labelling(self.question, chosen, confidence, {}, probabilities)
