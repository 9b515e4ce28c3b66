"""Answers whose truth is known, and the ways that experiments change them."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Self

import numpy as np
import pandas as pd

from crowdtell.estimators.kinds import KINDS
from crowdtell.estimators.machines import without_machines
from crowdtell.estimators.phrases import some
from crowdtell.estimators.preparation import prepare
from crowdtell.estimators.readers import read_answers, read_gold
from crowdtell.estimators.sets import holds_sets
from crowdtell.schema import REQUIRED, InputError
from crowdtell.simulator import simulate


@dataclass(frozen=True)
class Crowd:
    """The answers to one question, the true label of some tasks, and the labels on offer."""

    answers: pd.DataFrame
    truth: pd.Series
    options: list
    notes: list[str] = field(default_factory=list)

    @property
    def has_sets(self) -> bool:
        return holds_sets(self.truth)

    @property
    def answers_per_task(self) -> int:
        return int(self.answers["task"].value_counts().median())

    def thinned(self, answers_per_task: int, seed: int) -> Self:
        """Keep so many of each task's answers, at random; for one seed, more include fewer."""
        shuffled = self.answers.sample(frac=1, random_state=seed)
        return replace(self, answers=shuffled.groupby("task").head(answers_per_task).sort_index())

    def spammed(self, spammers: int, seed: int) -> Self:
        """Add workers who give every task one random label; in a multi-select, or none.

        Behaviors are left out, or having none would give the spammers away.
        """
        choices = [[], *([label] for label in self.options)] if self.has_sets else self.options
        rng, tasks = np.random.default_rng(seed), self.answers["task"].unique()
        worker, workers = pd.factorize(self.answers["worker"])
        parts = [self.answers[list(REQUIRED)].assign(worker=worker)]
        for spammer in range(len(workers), len(workers) + spammers):
            labels = [choices[pick] for pick in rng.integers(len(choices), size=len(tasks))]
            parts.append(pd.DataFrame({"task": tasks, "worker": spammer, "label": labels}))
        return replace(self, answers=pd.concat(parts, ignore_index=True))


def simulated_crowd(preset: str, seed: int) -> Crowd:
    simulation = simulate(preset, seed)
    if not _chooses_labels(simulation.scenario.kind):
        raise InputError(f"the methods choose among labels, and {preset!r} is not such a job")
    return Crowd(simulation.answers, simulation.truth, list(simulation.scenario.labels))


def read_crowd(files: Sequence[Path], truth: Path | None, question: str | None = None) -> Crowd:
    """Read as `analyze` does. With no file of truth, the gold that came with the answers serves."""
    notes: list[str] = []
    people = without_machines(read_answers(*files), notes)
    prepared = prepare(people, read_gold(truth) if truth else None)
    answers, known = prepared.answers, prepared.gold
    if "question" in answers:
        questions = answers["question"].unique()
        if question not in questions:
            raise InputError(f"choose one of the questions with --question: {some(questions, 20)}")
        answers = answers[answers["question"] == question].drop(columns="question")
        known = known[known.index.get_level_values("question") == question].droplevel("question")
    if known.empty:
        cause = f"{truth} gives no label that fits the answers" if truth else "give --truth FILE"
        unused = [note for note in prepared.notes if "gold" in note]
        raise InputError(". ".join([f"methods are scored against known labels: {cause}", *unused]))
    options = answers["label"].explode().dropna().unique().tolist()
    kind = answers["kind"].iloc[0]
    truth_is_a_point = KINDS[kind].ordered and known.isin(options).mean() >= 0.5
    if not (_chooses_labels(kind) or truth_is_a_point):
        raise InputError(
            f"the methods choose among labels, and this job's kind is {kind!r}; "
            "`analyze --gold` measures it"
        )
    notes += [note for note in prepared.notes if not note.startswith("Used the gold")]
    return Crowd(answers, known, sorted(options, key=str), notes)


def _chooses_labels(kind: str) -> bool:
    return KINDS[kind].categorical or KINDS[kind].takes_sets
