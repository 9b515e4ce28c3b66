import numpy as np
from scipy import sparse

from ..encoding import compact
from .base import TINY, EMAggregator, Steps
from .votes import Votes


class DawidSkene(EMAggregator):
    """Class priors and a confusion matrix for each worker, by EM from the vote shares.

        P(task is c) ∝ prior[c] × product over its answers of errors[worker, label, c]

    Dawid and Skene 1979, "Maximum likelihood estimation of observer error-rates using the EM
    algorithm". Only the rows of labels that a worker gave are kept.
    """

    def _steps(self, votes: Votes) -> Steps:
        confusions = _Shortlisted(votes) if votes.shortlisted else _Full(votes)
        beliefs = votes.shares()
        while True:
            scores = confusions.log_likelihoods(beliefs)
            scores += np.log(votes.priors(beliefs) + TINY)[votes.candidates]
            beliefs, evidence = votes.posterior(scores)
            yield beliefs, evidence


class _Full:
    """An error rate for each true class and each (worker, label) pair that occurs."""

    def __init__(self, votes: Votes) -> None:
        pair, self.worker, _ = votes.pairs
        self.by_task = sparse.csr_array((np.ones(len(pair)), (votes.task, pair)))
        self.by_pair = self.by_task.T
        self.starts = np.searchsorted(self.worker, np.arange(votes.workers))

    def log_likelihoods(self, beliefs: np.ndarray) -> np.ndarray:
        counts = self.by_pair @ beliefs.T
        counts += TINY
        counts /= np.add.reduceat(counts, self.starts).take(self.worker, axis=0)
        return np.ascontiguousarray((self.by_task @ np.log(counts, out=counts)).T)


class _Shortlisted:
    """An error rate only where a worker gave a label to a task that has the class as candidate."""

    def __init__(self, votes: Votes) -> None:
        pair, worker, _ = votes.pairs
        row, answer = (votes.candidates >= 0)[:, votes.task].nonzero()
        task, classes = votes.task[answer], votes.classes
        rate, keys = compact(
            pair[answer] * classes + votes.candidates[row, task], len(worker) * classes
        )
        self.group, _ = compact(
            worker[keys // classes] * classes + keys % classes, votes.workers * classes
        )
        shape = (votes.candidates.size, len(keys))
        self.links = sparse.csr_array((np.ones(len(rate)), (row * votes.tasks + task, rate)), shape)

    def log_likelihoods(self, beliefs: np.ndarray) -> np.ndarray:
        counts = self.links.T @ beliefs.ravel() + TINY
        counts /= np.bincount(self.group, counts).take(self.group)
        return (self.links @ np.log(counts, out=counts)).reshape(beliefs.shape)
