"""Which questions have no wrong answer, and so judge only attention."""

from collections.abc import Collection, Hashable

import numpy as np
import pandas as pd

from crowdtell.schema import InputError

from ..encoding import codes, rows_by
from ..evidence.agreement import Agreement, someone_stands_out
from ..kinds import KINDS
from ..phrases import some
from ..preparation import Prepared
from ..preparation.self_report import SELF_REPORT
from ..sets import distinct_labels

USUAL = 0.6  # the share of answers from which a label may simply be the right one
OWN_ANSWER = "what workers say of their own answer cannot be wrong"
NO_AGREEMENT = "workers agree on it no more than guessers would"

Opinion = bool | str | Collection[Hashable]


def find_opinions(prepared: Prepared, declared: Opinion) -> set[Hashable]:
    """Their names, or None for a job's only one. Those not declared are added to the notes."""
    answers = prepared.answers
    names = codes(answers["question"])[1] if "question" in answers else [None]
    if declared is True:
        return set(names)
    named = {str(name) for name in ([declared] if isinstance(declared, str) else declared or ())}
    if names[0] is None:
        return {None} if named else set()
    if unknown := named - set(map(str, names)):
        raise InputError(
            f"there is no question named {some(sorted(unknown))}; the questions are {some(names)}"
        )
    factual = [name for name in names if str(name) not in named]
    if len(factual) > 1:
        with_gold = set(prepared.gold.index.unique("question"))
        found = _unanswerable(prepared.answers, factual)
        for why in dict.fromkeys(found.values()):
            if own := [name for name in found if found[name] == why and name not in with_gold]:
                prepared.notes.append(
                    f"Took {some(own)} as opinion, on which no answer is wrong: {why}."
                )
                named.update(map(str, own))
    return {name for name in names if str(name) in named}


def _unanswerable(answers: pd.DataFrame, questions: list[Hashable]) -> dict[Hashable, str]:
    """The questions that seem to have no right answer, and why. It is never all of them."""
    rows = rows_by(answers, "question")
    task, worker = (answers[name].factorize()[0] for name in ("task", "worker"))
    label = distinct_labels(answers["label"])[0]
    found, any_agreed = {}, False
    for name in questions:
        own = rows[name]
        tasks, labels, workers = (pd.factorize(code[own])[0] for code in (task, label, worker))
        agreement = Agreement.of(tasks, labels)
        any_agreed |= agreement.beyond_chance
        if SELF_REPORT.search(str(name)) and not agreement.clear:
            found[name] = OWN_ANSWER
        # Sets may share much and seldom be equal. And where one label is always right, as in an
        # attention check, workers agree only by giving it.
        elif (
            agreement.absent
            and KINDS[answers["kind"].iloc[own[0]]].categorical
            and np.bincount(labels).max() < USUAL * len(own)
            and not someone_stands_out(tasks, labels, workers)
        ):
            found[name] = NO_AGREEMENT
    found = {name: why for name, why in found.items() if any_agreed or why == OWN_ANSWER}
    return found if len(found) < len(questions) else {}
