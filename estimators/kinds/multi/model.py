"""Multi-select questions: a worker finds true labels, and ticks false ones, at their own rates."""

import numpy as np
from scipy import sparse
from scipy.special import betaln, expit, logit

from ...encoding import compact, incidence
from ..base import ROUNDS, UNCHECKED, Estimate, Labelling, Prior, Question

HABIT_WEIGHT = 400  # tasks before a worker's taste for one label is half believed
TEMPER, SHARED = 1.2, 0.16  # each further answer to a task is worth less: workers err together
CLUMP_TRUE, CLUMP_FALSE = 0.03, 0.08  # some true labels are faint, and some false ones tempt
UNSEEN = 2.0  # true labels that nobody ticked, for each one that the rates foresee
OVERLOOKED = 0.3  # log-odds in favor of a ticked label: crowds miss more than they invent
FIRST_GUESS = 15  # true labels' worth of belief that workers find most of them
RELATED = 64  # the commonest labels, whose co-occurrence is used
RIDGE = 0.5
CHUNK = 2**15


class MultiModel:
    """A cell is a task and a label that someone gave it. Arrays over cells are sorted by task."""

    def __init__(self, question: Question) -> None:
        self.question = question
        self.tasks, self.labels = len(question.gold), question.options.members.shape[1]
        workers, known = len(question.workers), np.flatnonzero(question.gold >= 0)
        self.answer, label = question.options.members[question.answer].nonzero()
        gold_task, gold_label = question.options.members[question.gold[known]].nonzero()
        task = np.append(question.task[self.answer], known[gold_task])
        cell, keys = compact(
            task * self.labels + np.append(label, gold_label), self.tasks * self.labels
        )
        self.task, self.label = np.divmod(keys, max(self.labels, 1))
        self.cell = cell[: len(label)]  # of each tick
        self.gold = np.where(question.gold[self.task] >= 0, 0.0, np.nan)
        self.gold[cell[len(label) :]] = 1

        habit, keys = compact(
            question.worker[self.answer] * self.labels + label, workers * self.labels
        )
        self.habit_worker = keys // max(self.labels, 1)
        self.ticks = incidence(self.cell, habit, (len(self.task), len(keys)))
        self.answered = incidence(question.task, question.worker, (self.tasks, workers))
        self.beliefs = self._with_gold(self.ticks.sum(axis=1) / question.answers[self.task])
        self._rounds = iter(ROUNDS)

    def fit(self, prior: Prior) -> Estimate:
        """Go on from where the last call ended."""
        for _ in range(next(self._rounds)):
            finds, invents, habit = self._rates(prior)
            worker = self.habit_worker
            self.silence = self.answered @ np.log((1 - finds) / (1 - invents))
            weight = logit(finds)[worker] - np.log(habit / (1 - invents[worker]))
            # Workers who tick at random are no witnesses to how tempting a label is.
            insight = (finds - invents).clip(0.01)
            insight = (insight / np.quantile(insight, 0.75)).clip(max=1)
            self.readers = self.answered @ insight
            votes = self.ticks @ insight[worker], self.readers[self.task]
            plain = _clumping(*votes, np.average(finds, weights=insight), CLUMP_TRUE)
            lured = _clumping(*votes, np.average(invents, weights=insight), CLUMP_FALSE)
            self.scores = self._expected() + self.silence[self.task] + self.ticks @ weight
            self.scores += plain - lured
            self.beliefs = self._with_gold(expit(self.scores))
        return self._estimate(prior.shift)

    def _estimate(self, tilt: np.ndarray) -> Estimate:
        """`tilt` adds to each answer's log-odds of being right."""
        question, task, answer = self.question, self.task, self.answer
        temper = TEMPER + SHARED * (self.readers - 1).clip(0)
        scores = self.scores + np.bincount(self.cell, tilt[answer], len(task)) / 2
        beliefs = self._with_gold(expit(scores / temper[task] + OVERLOOKED)).round(9)
        chosen = self._choose(beliefs)
        odds = logit(beliefs.clip(1e-9, 1 - 1e-9))
        unticked = (self.shares.sum() - self._by_task(self.shares[self.label])).clip(0)
        missed = UNSEEN * unticked * np.exp(self.silence.clip(max=0) / temper) * (question.gold < 0)
        empty = -self._by_task(np.logaddexp(0, odds)) - missed  # log probability of no label

        def by_answer(values: np.ndarray) -> np.ndarray:
            return np.bincount(answer, values[self.cell], len(question.task))

        right = np.exp(empty[question.task] + by_answer(odds))
        size, true_size = by_answer(np.ones(len(task))), self._by_task(beliefs)
        credit = 2 * by_answer(beliefs) / (size + true_size[question.task]).clip(1)
        sizes = question.options.members.sum(axis=1)
        luck = 2 * (question.options.members @ self.shares) / (sizes + true_size.mean()).clip(1)
        confidence = np.where(question.gold < 0, np.exp(empty + self._by_task(odds * chosen)), 1)
        return Estimate(
            Labelling(question, self._matrix(chosen.astype(float)), confidence),
            right,
            np.where(size > 0, credit.clip(max=1), right),
            np.where(sizes > 0, luck, np.exp(empty).mean()),
        )

    def _choose(self, beliefs: np.ndarray) -> np.ndarray:
        chosen = (beliefs > _best_threshold(beliefs)) | self.question.lone[self.task]
        if self.question.options.members.sum(
            axis=1
        ).all():  # nobody ticked nothing, so it is no option
            order = np.lexsort((-beliefs, self.task))
            chosen[order[np.unique(self.task, return_index=True)[1]]] = True
        return chosen

    def _rates(self, prior: Prior) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """How often each worker ticks a true label, a false one, and each particular false one."""
        checked, worker = self.question.checked, self.habit_worker
        answers, ticks = self.answered.T @ checked, self.ticks.T @ checked[self.task]
        beliefs = self.beliefs * checked[self.task]
        hits, present = self.ticks.T @ beliefs, self.answered.T @ self._by_task(beliefs)
        absent = answers * self.labels - present
        found, false = (np.bincount(worker, x, len(answers)) for x in (hits, ticks - hits))
        cells = FIRST_GUESS * self.question.answers.mean()
        usual_finds = (found.sum() + cells * UNCHECKED) / (present.sum() + cells)
        usual_false = (false.sum() + 2) / (absent.sum() + 10 + 5 * self.labels)
        finds = _pooled(found, present, usual_finds, prior.lead / 2, prior.weight)
        invents = _pooled(false, absent, usual_false, -prior.lead / 2, 4 * prior.weight)
        others = (ticks - hits) * (1 - 1 / ticks.clip(1))  # no tick vouches for itself
        habit = (others + HABIT_WEIGHT * invents[worker]) / (answers[worker] - hits + HABIT_WEIGHT)
        return finds, invents, habit

    def _expected(self) -> np.ndarray:
        """Each cell's prior log-odds: its label's share, moved by the task's other labels."""
        totals = np.bincount(self.label, self.beliefs, self.labels)
        usual = (totals.sum() + 3) / (self.labels * self.tasks + 10)
        self.shares = (totals + 3 * usual) / (self.tasks + 3)
        share = (totals[self.label] - self.beliefs + 3 * usual) / (self.tasks + 2)
        counts = np.bincount(self.label, minlength=self.labels)
        common = np.flatnonzero(counts > np.sort(np.append(counts, 0))[-RELATED - 1 :][0])
        table, mean = self._matrix(self.beliefs)[:, common], totals[common] / self.tasks
        covariance = (table.T @ table).toarray() / self.tasks - np.outer(mean, mean)
        ridge = (covariance.diagonal().clip(0) + 0.01) * (RIDGE + 5 * len(common) / self.tasks)
        precision = np.linalg.inv(covariance + np.diag(ridge))
        slopes = np.eye(len(common)) - precision / precision.diagonal()

        column = np.full(self.labels, -1)
        column[common] = np.arange(len(common))
        cells, shift = np.flatnonzero(column[self.label] >= 0), np.zeros(len(share))
        starts = range(0, self.tasks, CHUNK)
        parts = np.split(cells, np.searchsorted(self.task[cells], starts[1:]))
        for start, part in zip(starts, parts, strict=True):
            predicted = table[start : start + CHUNK] @ slopes - mean @ slopes
            shift[part] = predicted[self.task[part] - start, column[self.label[part]]]
        return logit((share + shift).clip(share / 5, 1 - (1 - share) / 5))

    def _matrix(self, values: np.ndarray) -> sparse.csr_array:
        ends = np.append(0, np.bincount(self.task, minlength=self.tasks).cumsum())
        matrix = sparse.csr_array((values, self.label, ends), (self.tasks, self.labels), copy=True)
        matrix.eliminate_zeros()
        return matrix

    def _by_task(self, values: np.ndarray) -> np.ndarray:
        return np.bincount(self.task, values, self.tasks).astype(float)

    def _with_gold(self, beliefs: np.ndarray) -> np.ndarray:
        return np.where(np.isnan(self.gold), beliefs, self.gold)


def _pooled(
    count: np.ndarray, trials: np.ndarray, usual: float, lead: np.ndarray, weight: np.ndarray
) -> np.ndarray:
    return (count + weight * expit(logit(usual) + lead)) / (trials + weight)


def _clumping(ticks: np.ndarray, readers: np.ndarray, rate: float, clump: float) -> np.ndarray:
    """Log of how much likelier so many ticks are if they come together: beta-binomial/binomial."""
    a, b, rest = rate / clump, (1 - rate) / clump, readers - ticks
    independent = ticks * np.log(rate) + rest * np.log1p(-rate)
    return betaln(a + ticks, b + rest) - betaln(a, b) - independent


def _best_threshold(beliefs: np.ndarray) -> float:
    """The cut with the highest expected F1, which is half of that F1 (Lipton et al. 2014)."""
    ranked = np.sort(beliefs)[::-1]
    scores = ranked.cumsum() / (np.arange(1, len(ranked) + 1) + ranked.sum())
    return scores.max(initial=0)
