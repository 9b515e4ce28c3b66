"""What every kind of question gives. No code outside a kind's folder asks which kind it has."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple, Self

import numpy as np
import pandas as pd
from scipy import sparse

from ..constants import PRIOR_ANSWERS
from ..encoding import compact, count_alike, incidence, split_by
from ..reliability import Disagreement
from .mistakes import Mistakes

if TYPE_CHECKING:
    from .fitting import Model
    from .rating.scale import Scale

REVIEW_BELOW = 0.8  # confidence
DECISIVE_LEAD = 4  # votes. Confidence may stay short of a target, as crowds can be wrong together

# A column that `arrange` may add. A worker's answers to one task all count if they differ in it.
SHOWING = "showing"
# In the answers of a result, where `right` is the probability of being right.
ITEMS_SHOWN = {"left": "left_item", "right": "right_item"}


class Encoded(NamedTuple):
    """A code for each answer and each gold label, and the kind's own record of their meaning."""

    answer: np.ndarray
    gold: np.ndarray
    options: Any


class Outcomes(NamedTuple):
    """The labels that a task may have, which are the columns of `Labelling.probabilities`."""

    members: sparse.csr_array  # distinct answer by label
    labels: pd.Index


class Goal(NamedTuple):
    """When a task needs no more answers. A kind reads the part that applies to it."""

    confidence: float | None = None
    width: float | None = None  # of a score's interval


@dataclass(frozen=True)
class Question(ABC):
    """One question's answers as codes, or those of several small ones that are fitted together.

    Tasks and workers are numbered from 0 without gaps, within the question.

    task, worker, answer: by answer. Equal answers have equal codes.
    gold: by task, the code of its true answer, or -1.
    options: what the codes stand for.
    opinion: whether no answer is wrong.
    names, name_of_task: the questions that this holds, and by task a position among them.
    rows, items, workers: where the answers, tasks and workers are in the whole job.
    """

    kind: ClassVar[str]
    method: ClassVar[str]  # the model, as a phrase for a paper
    error_unit: ClassVar[str] = ""  # where a label is nearer or further, and not right or wrong
    screens: ClassVar[bool] = False  # whether it measures the workers, and not the tasks
    categorical: ClassVar[bool] = False  # whether answers that differ have nothing in common
    verbatim: ClassVar[bool] = False  # whether labels and gold reach `encode` spelled as given
    takes_sets: ClassVar[bool] = False  # whether an answer is a list of labels
    ordered: ClassVar[bool] = False  # whether labels lie on a scale, with values between them
    ranks: ClassVar[bool] = False  # whether its labelling has a ranking
    divisible: ClassVar[bool] = False  # whether a part can be refitted from workers' accuracies
    has_camps: ClassVar[bool] = True  # False where the model itself allows for other views

    task: np.ndarray
    worker: np.ndarray
    answer: np.ndarray
    gold: np.ndarray
    options: Any
    opinion: bool
    names: pd.Index
    name_of_task: np.ndarray
    rows: np.ndarray | slice
    items: np.ndarray
    workers: np.ndarray

    @classmethod
    def arrange(cls, answers: pd.DataFrame, notes: list[str]) -> pd.DataFrame:
        """A whole table as the user gave it, with any rows that are this kind's by their columns
        given a `kind`, a `task` and a `label`."""
        return answers

    @classmethod
    @abstractmethod
    def encode(cls, answers: pd.DataFrame, gold: pd.Series, order: Sequence | None) -> Encoded:
        """The only place where this kind's labels are read.

        `answers["task"]` and the index of `gold` are codes. `order` is the user's, of a scale.
        """

    @classmethod
    def pool(cls, labels: pd.Series, order: Sequence | None) -> Hashable:
        """Small questions of one kind are fitted together where this is the same."""
        return None

    @abstractmethod
    def decode(self, chosen: Any) -> Sequence:
        """Each task's label, as users see it."""

    @abstractmethod
    def model(self) -> "Model":
        """The default model, not yet fitted."""

    @abstractmethod
    def tally(self) -> "Labelling":
        """For an opinion: the crowd's view of each task."""

    @abstractmethod
    def aggregate(self, method: str) -> "Labelling":
        """Labels from one of the classic methods."""

    @abstractmethod
    def matches(self, chosen: Any, task: np.ndarray, answer: np.ndarray) -> np.ndarray:
        """Whether each of these answers is its task's label."""

    @abstractmethod
    def classes(self, chosen: Any) -> np.ndarray:
        """By task, a code that tasks share where their labels are alike."""

    @abstractmethod
    def mistakes(self, chosen: Any) -> Mistakes:
        """How often each worker took one label for another."""

    @abstractmethod
    def label_counts(self, chosen: Any) -> list[tuple[Any, int]]:
        """Each label that some task has, and how many have it."""

    def opinion_model(self) -> "Model":
        """Where no answer is wrong. Only its labelling, likelihoods and reasons are used."""
        from .opinion import OpinionModel

        return OpinionModel(self)

    def choices(self) -> pd.Series | None:
        """Where an answer is one label: by code, that label, with its number if the kind knows."""
        return None

    def as_classes(self) -> Self:
        """With answers coded so that equal codes mean agreement, and unequal ones disagreement."""
        return self

    def outcomes(self) -> Outcomes | None:
        """None where answers are not chosen from some labels."""
        return None

    @property
    def numbers(self) -> np.ndarray | None:
        """By distinct answer, where answers stand for numbers."""
        return None

    def positions(self) -> sparse.csr_array:
        """A row for each distinct answer. Their squared distance is how far two answers differ."""
        outcomes = self.outcomes()
        return outcomes.members if outcomes else sparse.eye_array(self.distinct, format="csr")

    def comparable(self) -> np.ndarray:
        """By answer, whether it has a position, as "don't know" among ratings has not."""
        return np.ones(len(self.task), bool)

    def counts(self, kept: np.ndarray | bool = True) -> sparse.csr_array:
        """Task by distinct answer: how many of the `kept` answers that can be compared it got."""
        kept = self.comparable() & kept
        shape = self.tasks, self.positions().shape[0]
        counts = incidence(self.task[kept].astype(np.int64), self.answer[kept], shape)
        counts.sum_duplicates()
        return counts

    def disagreement(self, counts: sparse.csr_array) -> Disagreement:
        """Among these answers, at this kind's `level`: what Krippendorff's alpha is made of."""
        return Disagreement.of(counts, self.positions())

    def expected_errors(self, labelling: "Labelling") -> np.ndarray:
        """By task, in `error_unit`."""
        return 1 - labelling.confidence

    def errors(self, labelling: "Labelling", task: np.ndarray, gold: np.ndarray) -> np.ndarray:
        """How far these tasks' labels are from these true answers, in `error_unit`."""
        return 1.0 - self.matches(labelling.chosen, task, gold)

    def notes(self) -> list[str]:
        """What was assumed in reading the answers."""
        return []

    def needs_review(self, labelling: "Labelling") -> np.ndarray:
        return (labelling.confidence < REVIEW_BELOW) & (not self.opinion)

    def worth(self, labelling: "Labelling", trust: np.ndarray, goal: Goal) -> np.ndarray:
        """By task, what another answer is worth: 0 where `goal` is met.

        (1 - trust) / answers / 2 ** lead, where `lead` is how many more votes the label has than
        any other answer: another answer is worth paying for only where it could change the label.
        `trust` is the label's confidence, or for a lone answer what is known of its worker.
        """
        matches, rival = labelling.matches, np.zeros(self.tasks, int)
        votes = count_alike(self.task, self.answer) + 1
        np.maximum.at(rival, self.task[~matches], votes[~matches])
        lead = (np.bincount(self.task[matches], minlength=self.tasks) - rival).clip(min=0)
        short = np.minimum(trust, labelling.confidence) < (goal.confidence or 1)
        return (1 - trust) / self.answers.clip(1) * 0.5**lead * (short & (lead < DECISIVE_LEAD))

    @property
    def shared_labels(self) -> pd.Index | None:
        """Where all tasks share some labels and each has one of them, those labels."""
        outcomes = self.outcomes() if self.categorical or self.scale is not None else None
        return None if outcomes is None else outcomes.labels

    @property
    def scale(self) -> "Scale | None":
        """Where answers stand for numbers."""
        return None

    def choose(self, picks: np.ndarray) -> Any:
        """Chosen labels, from positions in `shared_labels` or else from scores on the `scale`."""
        return picks

    def values_of(self, chosen: Any) -> np.ndarray:
        """By task, its label's number on the `scale`."""
        return np.full(self.tasks, np.nan)

    @property
    def level(self) -> str:
        """Of measurement."""
        return "nominal"

    @property
    def tasks(self) -> int:
        return len(self.gold)

    @property
    def name(self) -> Hashable:
        """None for a job's only question, and for several that are fitted together."""
        return None if self.mixed else self.names[0]

    @property
    def mixed(self) -> bool:
        """Whether the tasks may differ in their options."""
        return len(self.names) > 1

    @cached_property
    def distinct(self) -> int:
        """A bound on the codes of answers."""
        return int(max(self.answer.max(), self.gold.max())) + 1

    @cached_property
    def answers(self) -> np.ndarray:
        """How many answers each task has."""
        return np.bincount(self.task, minlength=self.tasks)

    @cached_property
    def choice(self) -> np.ndarray:
        """By answer, a code that the equal answers to one task share."""
        keys = self.task * self.distinct + self.answer
        return compact(keys, self.tasks * self.distinct)[0].astype(np.int32)

    @cached_property
    def checked(self) -> np.ndarray:
        """The tasks that say something about workers: those with a second answer, or gold."""
        return (self.answers > 1) | (self.gold >= 0)

    @cached_property
    def lone(self) -> np.ndarray:
        """Unchecked tasks whose worker is little known. There is no ground to overrule them."""
        record = np.bincount(self.worker, self.checked[self.task])
        return ~self.checked & (np.bincount(self.task, record[self.worker]) < 2 * PRIOR_ANSWERS)

    def compared(self, weight: np.ndarray) -> np.ndarray:
        """By answer: whether gold, or an answer that does not share its `weight`, can check it."""
        others = np.bincount(self.task, weight)[self.task] - (weight > 0)
        return (others > 0.5) | (self.gold >= 0)[self.task]

    def for_copies(self) -> Self:
        """With the answers from which to tell whether workers copy each other."""
        return self

    def with_only(self, kept: np.ndarray) -> Self:
        """The same tasks, with only the marked answers."""
        if kept.all():
            return self
        rows = np.flatnonzero(kept) if isinstance(self.rows, slice) else self.rows[kept]
        task, worker, answer = self.task[kept], self.worker[kept], self.answer[kept]
        return replace(self, task=task, worker=worker, answer=answer, rows=rows)

    def fields(self) -> dict[str, Any]:
        """To make a question of another kind from the same answers."""
        return {each.name: getattr(self, each.name) for each in fields(self)}

    def without_gold(self, tasks: np.ndarray) -> Self:
        return replace(self, gold=np.where(tasks, -1, self.gold))

    def parts(self) -> Iterator[tuple[np.ndarray, Self]]:
        """Each of the questions that are fitted together, with its tasks' positions here."""
        assert isinstance(self.rows, np.ndarray)
        for code, rows in enumerate(split_by(self.name_of_task[self.task])):
            task, tasks = compact(self.task[rows], self.tasks)
            worker, workers = compact(self.worker[rows], len(self.workers))
            yield (
                tasks,
                replace(
                    self,
                    task=task,
                    worker=worker,
                    answer=self.answer[rows],
                    gold=self.gold[tasks],
                    names=self.names[[code]],
                    name_of_task=np.zeros(len(tasks), np.intp),
                    rows=self.rows[rows],
                    items=self.items[tasks],
                    workers=self.workers[workers],
                ),
            )


@dataclass(frozen=True)
class Labelling:
    """What is said of a question's tasks. Arrays have a row for each task.

    chosen: the labels, in the kind's own coding.
    columns: what else the kind adds to the labels table.
    probabilities: task by label, the chance that each label is true, where the kind has labels.
    worker_columns: what the kind adds to the workers table, with a row for each worker.
    ranking: by item, best first, where the tasks compare items.
    """

    question: Question
    chosen: Any
    confidence: np.ndarray
    columns: dict[str, np.ndarray] = field(default_factory=dict)
    probabilities: sparse.csr_array | None = None
    worker_columns: dict[str, np.ndarray] = field(default_factory=dict)
    ranking: pd.DataFrame | None = None

    @cached_property
    def matches(self) -> np.ndarray:
        """By answer, whether it is its task's label."""
        return self.question.matches(self.chosen, self.question.task, self.question.answer)

    @cached_property
    def mistakes(self) -> Mistakes:
        return self.question.mistakes(self.chosen)

    def by_name(self) -> list["Labelling"]:
        """One for each question, also where several were fitted together."""
        if not self.question.mixed:
            return [self]
        return [
            Labelling(
                question,
                self.chosen[tasks],
                self.confidence[tasks],
                {name: column[tasks] for name, column in self.columns.items()},
                None if self.probabilities is None else self.probabilities[tasks],
                {
                    name: column[self.question.workers.searchsorted(question.workers)]
                    for name, column in self.worker_columns.items()
                },
            )
            for tasks, question in self.question.parts()
        ]
