"""Whose answers are whose: machines', people's own, and people's that may be a machine's."""

from collections import defaultdict
from collections.abc import Hashable
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from ..evidence.assistance import by_conduct, by_mistakes
from ..evidence.machines import Machines, Panel, find_machines
from ..evidence.machines.following import Following, find_following
from ..job import Job, Orders
from ..machines import read_marks
from ..phrases import count
from ..preparation import Prepared

SUGGESTED = "suggested"  # the column that marks a person who was shown a machine's answer


@dataclass(frozen=True)
class Authorship:
    """Arrays are by answer, of people and machines.

    people: what is fitted and judged. With machines alone it has theirs, for the tables' shape.
    everyone: the job with the machines among its workers, or None if there are none.
    follows: whether a person may have taken the answer from a machine.
    assisted: by worker, the evidence that a chatbot gave their answers.
    """

    people: Prepared
    everyone: Job | None
    machine: np.ndarray
    follows: np.ndarray
    assisted: dict[Hashable, str]

    @property
    def no_people(self) -> bool:
        return bool(self.machine.all())

    def following(self, job: Job) -> Following:
        """By answer of the people's job."""
        if not self.follows.any():
            answers = len(job.answers)
            return Following(np.zeros(answers, bool), np.broadcast_to(1.0, answers))
        job = self.everyone or job
        flagged = job.workers.isin(list(self.assisted))[job.worker] & ~self.machine
        repeats, share = np.zeros(len(flagged), bool), np.ones(len(flagged))
        for panel in self.panels(job):
            rows = panel.question.rows
            repeats[rows], share[rows] = find_following(panel, flagged[rows])
        return Following(repeats[~self.machine], share[~self.machine])

    def panels(self, job: Job) -> list[Panel]:
        """One for each question of `everyone`, or without machines of the people's job."""
        independent = ~self.machine & ~self.follows
        questions = (q.as_classes() if q.scale is None else q for q in job.questions)
        return [Panel(q, self.machine[q.rows], independent[q.rows]) for q in questions]

    def gold_of(self, items: np.ndarray) -> pd.Series:
        assert self.everyone
        return self.people.gold.reindex(self.everyone.items[items])


def find_authorship(
    given: pd.DataFrame, prepared: Prepared, machines: Machines, scale: Orders
) -> Authorship:
    """`given` is the table that was `prepared`, with the answers that do not count."""
    answers, notes = prepared.answers, prepared.notes
    machine = find_machines(answers, machines, notes)
    shown = (read_marks(answers, SUGGESTED, notes) == 1) & ~machine
    if shown.any():
        notes.append(
            f"People saw a machine's suggestion for {count(int(shown.sum()), 'answer')}. Those "
            "cannot check the machine, and where they follow it they count once."
        )
    authorship, flags = Authorship(prepared, None, machine, shown, {}), by_conduct(given, notes)
    if machine.any():
        everyone = Job(prepared, (), scale)
        people = answers if machine.all() else answers[~machine].reset_index(drop=True)
        people = people.drop(columns="machine", errors="ignore")
        authorship = replace(
            authorship, people=replace(prepared, answers=people), everyone=everyone
        )
        flags += by_mistakes(authorship.panels(everyone), everyone.workers)
    if not flags:
        return authorship
    evidence = defaultdict(list)
    for worker, sentence in flags:
        evidence[worker].append(sentence)
    flagged = answers["worker"].isin(list(evidence)).to_numpy() & ~machine
    if workers := answers["worker"][flagged].nunique():
        notes.append(
            f"A chatbot may have answered for {count(workers, 'worker')}, whose equal answers "
            "count once. Translators and dictation leave some of the same signs, so ask them first."
        )
    assisted = {worker: " ".join(sentences) for worker, sentences in evidence.items()}
    return replace(authorship, follows=shown | flagged, assisted=assisted)
