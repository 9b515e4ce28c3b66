"""What `analyze` returns."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from ..evidence.machines import NO_MACHINES
from ..groups.compare import Comparison
from ..kinds import Labelling
from .agreement import measure_agreement
from .display import as_html, as_text
from .divisions import camps_of, groups_of
from .machine_labels import Unanswered
from .probabilities import probability_table


@dataclass(frozen=True)
class Analysis:
    """Everything that is known about a job. docs/verdicts.md explains each column.

    labels: by task, or by task and question: label, confidence, answers, needs_review, gold, audit.
    workers: by worker: answers, checked, accuracy, accuracy_low, accuracy_high, skill, careless,
        verdict, settled, reason, collusion, automation, assisted,
        and browsers where that was recorded.
    answers: the rows that counted, with `consensus`, the task's label; `right`, the
        probability that the answer is right; and `unseen`, if the content was never revealed.
        A comparison's items are `left_item` and `right_item`.
    summary: the job's figures, ready for JSON.
    notes: what was merged, skipped or left out on the way, one sentence each.
    behavior: the behaviors that predicted quality in this job, strongest first: behavior, level,
        pattern, effect, support.
    labellings, items: the same findings as codes, for the report and the spending rule; and the
        tasks, or tasks and questions, that they point to.
    log_states: by worker, the log probabilities behind the verdicts, for a live job's updates.
    machines: by machine: accuracy, winning_rate, advantage, can_replace; see docs/machines.md.
    unanswered: by question, what is known of the items that only machines answered.
    ranked_by_machines: the comparisons that only machines answered, for `ranking`.

    `analyze` makes it. `agreement`, `probabilities` and `ranking` are computed on first use.

    >>> from crowdtell.estimators import analyze
    >>> result = analyze([{"task": "t1", "worker": name, "label": "cat"} for name in "abc"])
    >>> result.labels["label"].to_dict()
    {'t1': 'cat'}
    >>> result.workers["verdict"].tolist()
    ['unsure', 'unsure', 'unsure']
    """

    labels: pd.DataFrame
    workers: pd.DataFrame
    answers: pd.DataFrame
    summary: dict[str, Any]
    notes: list[str]
    behavior: pd.DataFrame
    labellings: list[Labelling] = field(repr=False)
    items: pd.Index = field(repr=False)
    log_states: pd.DataFrame = field(repr=False)
    machines: pd.DataFrame = field(default_factory=NO_MACHINES.copy)
    unanswered: list[Unanswered] = field(default_factory=list, repr=False)
    ranked_by_machines: list[Labelling] = field(repr=False, default_factory=list)

    def __repr__(self) -> str:
        return as_text(self.summary, self.notes)

    def _repr_html_(self) -> str:
        return as_html(self.summary, self.notes)

    @cached_property
    def questions(self) -> list[Labelling]:
        """A labelling for each question, in the order of their names."""
        parts = [part for each in self.labellings for part in each.by_name()]
        return sorted(parts, key=lambda part: str(part.question.name))

    @cached_property
    def agreement(self) -> pd.DataFrame:
        """By question: Krippendorff's alpha and its kin. docs/agreement.md has the columns."""
        questions = [each.question for each in self.questions]
        names = ["" if question.name is None else question.name for question in questions]
        rows = [measure_agreement(question, self.excluded) for question in questions]
        return pd.DataFrame(rows, pd.Index(names, name="question"))

    @cached_property
    def probabilities(self) -> pd.DataFrame:
        """Task by label: the chance that it is true, or for an opinion the share who hold it."""
        return probability_table(self.labellings, self.unanswered, self.items)

    @cached_property
    def camps(self) -> list[Comparison]:
        """One for each question on which the crowd holds several views."""
        return camps_of(self.labellings, self.workers, self.items)

    @cached_property
    def groups(self) -> list[Comparison]:
        """For each question, how the groups that were given to `analyze` answered it."""
        return groups_of(self.labellings, self.workers, self.items)

    @cached_property
    def excluded(self) -> np.ndarray:
        """By worker, whether the verdict is `exclude`."""
        return (self.workers["verdict"] == "exclude").to_numpy()

    @cached_property
    def ranking(self) -> pd.DataFrame:
        """Of the items that were compared, best first; by question, where several compare items.

        score, score_low, score_high, rank, rank_low, rank_high, group and answers. docs/pairs.md
        explains them. It is empty if nothing was compared.
        """
        ranked = self.questions + self.ranked_by_machines
        tables = {x.question.name: x.ranking for x in ranked if x.ranking is not None}
        if len(tables) > 1:
            return pd.concat(tables, names=["question"])
        return next(iter(tables.values()), pd.DataFrame())
