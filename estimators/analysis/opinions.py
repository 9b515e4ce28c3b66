"""Which questions have no wrong answer, and so judge no one."""

from collections.abc import Collection, Hashable

import numpy as np
import pandas as pd

from crowdtell.schema import InputError

from ..encoding import rows_by
from ..phrases import some
from ..readers.names import SELF_REPORT
from ..sets import distinct_labels
from .agreement import Agreement, someone_stands_out
from .prepare import Prepared

USUAL = 0.6  # the share of answers from which a label may simply be the right one

Opinion = bool | str | Collection[Hashable]


def find_opinions(prepared: Prepared, names: pd.Index, declared: Opinion) -> list[bool]:
    """For each question. Those that were not declared are added to the notes."""
    if declared is True:
        return [True] * len(names)
    named = {str(name) for name in ([declared] if isinstance(declared, str) else declared or ())}
    if names[0] is None:
        return [bool(named)]
    if unknown := named - set(map(str, names)):
        raise InputError(
            f"there is no question named {some(sorted(unknown))}; the questions are {some(names)}"
        )
    factual = [name for name in names if str(name) not in named]
    with_gold = set(prepared.gold.index.unique("question"))
    for find, why in (
        (_self_reports, "what workers say of their own answer cannot be wrong"),
        (_without_agreement, "workers agree on it no more than guessers would"),
    ):
        if found := [name for name in find(prepared.answers, factual) if name not in with_gold]:
            prepared.notes.append(f"Took {some(found)} as opinion, which judges no one: {why}.")
            named.update(map(str, found))
            factual = [name for name in factual if str(name) not in named]
    return [str(name) in named for name in names]


def _self_reports(_: pd.DataFrame, questions: list[Hashable]) -> list[Hashable]:
    found = [name for name in questions if SELF_REPORT.search(str(name))]
    return found if len(found) < len(questions) else []


def _without_agreement(answers: pd.DataFrame, questions: list[Hashable]) -> list[Hashable]:
    """Only where the same crowd does agree on another question."""
    if len(questions) < 2:
        return []
    rows = rows_by(answers, "question")
    task, worker = (answers[name].factorize()[0] for name in ("task", "worker"))
    label = distinct_labels(answers["label"])[0]
    coded = {
        name: [pd.factorize(codes[rows[name]])[0] for codes in (task, label, worker)]
        for name in questions
    }
    agreement = {name: Agreement.of(*coded[name][:2]) for name in questions}
    if not any(each.beyond_chance for each in agreement.values()):
        return []
    single = (answers["kind"] == "single").to_numpy()  # sets may share much and seldom be equal
    absent = [name for name in questions if agreement[name].absent and single[rows[name][0]]]
    # Where one label is always right, as in an attention check, workers agree only by giving it.
    split = [name for name in absent if np.bincount(coded[name][1]).max() < USUAL * len(rows[name])]
    return [name for name in split if not someone_stands_out(*coded[name])]
