"""Where a finished analysis's crowd divides: into camps, or into the user's groups."""

from string import ascii_uppercase

import pandas as pd

from ..groups.camps import NO_CAMP, cluster_workers
from ..groups.compare import Comparison, compare
from ..kinds import Labelling, Question

MOST_QUESTIONS = 12  # the largest


def camps_of(
    labellings: list[Labelling], workers: pd.DataFrame, items: pd.Index
) -> list[Comparison]:
    """Those who did not attend hold no view, and those who copy hold only one between them."""
    attentive = (~(workers["careless"] > 0.5) & (workers["collusion"] == "")).to_numpy()
    found = []
    # A survey's respondents differ by degrees, and any cut through a trait would look like camps.
    for question in _largest([each for each in labellings if not each.question.screens]):
        camp = cluster_workers(question, attentive[question.workers])
        if camp.max() == NO_CAMP:
            continue
        names = [None if number == NO_CAMP else ascii_uppercase[number] for number in camp]
        members = pd.Series(names, workers.index[question.workers], name="camp")
        found.append(compare(question, members, items, test=False))
    return list(filter(None, found))


def groups_of(
    labellings: list[Labelling], workers: pd.DataFrame, items: pd.Index
) -> list[Comparison]:
    """Over all workers, since leaving some out would hide what the verdicts do to a group."""
    if "group" not in workers:
        return []
    found = (
        compare(question, workers["group"].iloc[question.workers], items, test=True)
        for question in _largest(labellings)
    )
    return list(filter(None, found))


def _largest(labellings: list[Labelling]) -> list[Question]:
    questions = [each.question for each in labellings]
    return sorted(questions, key=lambda question: -len(question.task))[:MOST_QUESTIONS]
