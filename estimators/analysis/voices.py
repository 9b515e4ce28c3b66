"""People's answers, apart from machines' answers."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from ..evidence.machines import Machines, find_machines
from ..evidence.machines.finding import read_marks
from ..job import Job, Orders
from ..phrases import count
from ..preparation import Prepared

SUGGESTED = "suggested"  # the column that marks a person who was shown a machine's answer


@dataclass(frozen=True)
class Voices:
    """Arrays are by answer, of people and machines.

    people: what is fitted and judged. With machines alone it has theirs, for the tables' shape.
    everyone: the job with the machines among its workers, or None if there are none.
    follows: whether a person may have taken the answer from a machine.
    """

    people: Prepared
    everyone: Job | None
    machine: np.ndarray
    follows: np.ndarray

    @property
    def independent(self) -> np.ndarray:
        return ~self.machine & ~self.follows

    @property
    def follows_of_people(self) -> np.ndarray:
        return self.follows if self.no_people else self.follows[~self.machine]

    @property
    def no_people(self) -> bool:
        return bool(self.machine.all())

    def gold_of(self, items: np.ndarray) -> pd.Series:
        assert self.everyone
        return self.people.gold.reindex(self.everyone.items[items])


def tell_apart(prepared: Prepared, machines: Machines, scale: Orders) -> Voices:
    answers, notes = prepared.answers, prepared.notes
    machine = find_machines(answers, machines, notes)
    if not machine.any():
        return Voices(prepared, None, machine, machine)
    shown = (read_marks(answers, SUGGESTED, notes) == 1) & ~machine
    if shown.any():
        notes.append(
            f"People saw a machine's suggestion for {count(int(shown.sum()), 'answer')}. Those "
            "cannot check the machine, and where they follow it they count once."
        )
    people = answers if machine.all() else answers[~machine].reset_index(drop=True)
    people = people.drop(columns="machine", errors="ignore")
    return Voices(replace(prepared, answers=people), Job(prepared, (), scale), machine, shown)
