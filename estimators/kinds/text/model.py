"""From workers' records to merged texts, and how many of their words are probably right."""

from collections import defaultdict
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from ...encoding import compact, count_alike, split_by
from ...phrases import count
from ..base import Labelling
from ..fitting import CARELESS, Estimate, Prior
from .merging import median_sentence
from .peers import Peers, similarities
from .spelling import write_out
from .writers import Writers

if TYPE_CHECKING:
    from .question import Text

CHOSEN = np.dtype([("text", object), ("sentence", object)])
# Fitted on the public crowds of docs/text.md.
RECORD_POWER = 3  # of a worker's distance from others, relative to their tasks', in their weight
LEAST_DISTANCE = 0.05
PRIOR_TASKS = 2
OWN_RECORD = 0.2  # what it is worth for one answer, as a share of a peer
WORD_COST, EVEN_AT = 0.5, 0.4  # good writers drop words, and very different ones add them
SHARED, OWN = 1.3, 0.8  # from the distance between answers to the error of their median
LEAST_CORRELATION = 0.3  # that these crowds show between two workers' errors on one word
UNCHECKED = 0.3  # the distance between two answers, until some can be compared

OUTVOTING = 2.5  # fitted on simulated workers whose errors are independent
FEWEST_TASKS = 10  # that can show this


class TextModel:
    """Merging takes time, so the first fit only picks an answer, unless `merges` asks for it."""

    def __init__(self, question: "Text", merges: bool = False) -> None:
        self.question, self.merges = question, merges
        self.sentences = question.sentences[question.answer]
        self.peers = Peers(question.task, question.worker, self.sentences)
        self.gold = np.full(len(question.task), np.nan)
        known = question.gold[question.task] >= 0
        truth = question.sentences[question.gold[question.task[known]]]
        self.gold[known] = similarities(self.sentences[known], truth)

    def fit(self, prior: Prior) -> Estimate:
        question, peers = self.question, self.peers
        self.writers = writers = Writers(peers, question.worker, prior.weight, self.gold)
        trust = prior.weight * (1 - prior.states[question.worker, CARELESS]) + 1e-6
        trust *= writers.fidelity[question.worker].clip(max=1) ** 2
        weight, distance = self._weights(trust)
        chosen = self._merge(weight) if self.merges else self._pick(weight)
        self.merges = True
        known = np.flatnonzero(question.gold >= 0)
        chosen[known] = question.as_chosen(question.gold[known])
        self.credit = similarities(self.sentences, chosen["sentence"][question.task])
        confidence = np.where(question.gold >= 0, 1, 1 - self._errors(weight, distance, trust))
        pairs = len(peers.first) + np.isfinite(self.gold).sum()
        excess = peers.similarity.sum() + np.nansum(self.gold) - pairs * writers.chance
        return Estimate(
            Labelling(question, chosen, confidence),
            self.credit,
            self.credit,
            np.full(question.distinct, writers.chance),
            np.zeros_like(writers.log_likelihood) if question.opinion else writers.log_likelihood,
            self.describe,
            (excess, pairs * (1 - writers.chance), pairs * (peers.unrelated.var() + 0.01)),
        )

    def describe(self, worker: int, verdict: str) -> str:
        if self.question.opinion:
            return "Gave only opinions, which cannot be wrong"
        texts, own, usual, same = self._records[:, worker]
        if texts < 0.5:
            return "Gave no text that could be checked against gold or another worker's"
        record = f"Matched {own:.0%} of the final words over {count(int(texts), 'checked text')}"
        if verdict == "keep":
            return record
        if same >= max(texts / 2, 3):
            return f"{record}, and gave the same text {same:,.0f} times"
        record += f", where others match {usual:.0%} on the same tasks"
        return f"{record}, which leaves room for doubt" if verdict == "unsure" else record

    @cached_property
    def _records(self) -> np.ndarray:
        """Each worker's checked texts, their mean credit and their peers', and most repeats."""
        question, worker = self.question, self.question.worker
        checked, trust = question.checked[question.task], self.writers.fidelity[worker]
        credit, others = (
            np.bincount(question.task, x)[question.task] - x for x in (trust * self.credit, trust)
        )
        texts, company = np.bincount(worker, checked), np.bincount(worker, others > 1e-9)
        usual = np.bincount(worker, credit / (others + 1e-9)) / company.clip(1)
        same = np.zeros(len(texts))
        np.maximum.at(same, worker, count_alike(worker, question.as_classes().answer) + 1)
        return np.stack(
            [texts, np.bincount(worker, checked * self.credit) / texts.clip(1), usual, same]
        )

    def _weights(self, trust: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """By answer: its share of its task's vote, and its distance from its peers."""
        task, worker, peers = self.question.task, self.question.worker, self.peers
        record, known = np.ones(len(self.question.workers)), np.isfinite(self.gold)
        compared = self.question.checked[task]
        together = (
            trust[peers.first] * trust[peers.second] / self.question.answers[task[peers.first]]
        )
        self.typical = (together @ (1 - peers.similarity) + UNCHECKED) / (together.sum() + 1)
        prior = PRIOR_TASKS * (self.typical + LEAST_DISTANCE)
        for _ in range(3):
            weight = trust * record[worker] ** -RECORD_POWER
            # With no peer to trust, the worker's record stands in.
            by_record = (self.typical * record[worker]).clip(max=1)
            distance = peers.total(1 - peers.similarity, weight) + OWN_RECORD * by_record
            distance /= peers.total(1.0, weight) + OWN_RECORD
            distance[known] = 1 - self.gold[known]
            usual = (np.bincount(task, weight * distance) / np.bincount(task, weight))[task]
            own, expected_total = (
                np.bincount(worker, compared * (x + LEAST_DISTANCE)) for x in (distance, usual)
            )
            record = (own + prior) / (expected_total + prior)
        weight = trust * record[worker] ** -RECORD_POWER / (distance + LEAST_DISTANCE)
        # Where texts differ widely, equal ones come from one source, such as a machine translator.
        choice = self.question.as_classes().choice
        weight /= np.bincount(choice)[choice] ** self.typical
        return weight / np.bincount(task, weight)[task], distance

    def _errors(self, weight: np.ndarray, distance: np.ndarray, trust: np.ndarray) -> np.ndarray:
        """By task, the share of words that are probably wrong. More answers remove only the
        errors that they do not share, and the more answers differ, the more errors are shared."""
        answers = self.question.answers
        own = np.bincount(self.question.task, weight * distance)
        apart = (answers * own + PRIOR_TASKS * self.typical) / (answers + PRIOR_TASKS)
        shared = (SHARED * apart).clip(max=1)
        remaining = shared + (1 - shared) * OWN / answers
        # Two writers only show an error. Each further one who errs elsewhere can outvote it.
        further = (np.bincount(self.question.task, trust) - 2).clip(0)
        outvoting = OUTVOTING * (1 - shared) * self._independence(trust, further)
        return apart * remaining ** (1 + outvoting * further)

    def _independence(self, trust: np.ndarray, further: np.ndarray) -> float:
        """1 where workers clearly err on different words, and 0 where their errors go together as
        those of real crowds do, or where too few texts show it.

        The evidence is the correlation between two workers' departures from a word of the label.
        """
        peers, task = self.peers, self.question.task[self.peers.first]
        one, other = 1 - self.credit[peers.first], 1 - self.credit[peers.second]
        weight = (trust[peers.first] * trust[peers.second]) ** 2 * (further[task] > 0.5)
        if np.count_nonzero(np.bincount(task, weight)) < FEWEST_TASKS:
            return 0.0
        weight /= weight.sum()
        both = one + other - (1 - peers.similarity)  # the share of words at which both depart
        covariances = both - (weight @ one + weight @ other) ** 2 / 4
        covariance = weight @ covariances
        error = np.linalg.norm(np.bincount(task, weight * (covariances - covariance)))
        rate = weight @ (one + other) / 2
        # The label is made of the answers, so few of them seldom depart from it together.
        visible = weight @ (further / (further + 2))[task] ** 1.5
        correlation = (covariance + error) / (rate * (1 - rate) * visible + 1e-9)
        return float(np.clip(1 - correlation / LEAST_CORRELATION, 0, 1))

    def _pick(self, weight: np.ndarray) -> np.ndarray:
        question = self.question
        order = np.lexsort((question.answer, -weight.round(9), question.task))
        heaviest = order[question.answers.cumsum() - question.answers]
        return question.as_chosen(question.answer[heaviest])

    def _merge(self, weight: np.ndarray) -> np.ndarray:
        question, chosen = self.question, self._pick(weight)
        choice, keys = compact(
            question.task * question.distinct + question.answer, question.tasks * question.distinct
        )
        weight = np.bincount(choice, weight).round(9)
        task, answer = np.divmod(keys, question.distinct)
        word_cost = WORD_COST * (self.typical - EVEN_AT + LEAST_DISTANCE)
        for at, rows in enumerate(split_by(task)):
            if len(rows) == 1 or question.gold[at] >= 0:
                continue
            given, weights = question.as_chosen(answer[rows]), weight[rows]
            sentences, texts = given["sentence"].tolist(), given["text"].tolist()
            shares: dict[str, float] = defaultdict(float)
            for sentence, share in zip(sentences, weights.tolist(), strict=True):
                shares[sentence] += share
            merged = median_sentence(list(shares), np.array(list(shares.values())), word_cost)
            if merged:
                chosen[at] = write_out(merged, sentences, texts, weights.tolist()), merged
        return chosen
