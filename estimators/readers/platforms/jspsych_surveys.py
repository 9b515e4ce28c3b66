"""jsPsych's questionnaire plugins: a row for each page, whose response has an answer by item."""

import re
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from crowdtell.schema import InputError

from ...phrases import count, some
from ...preparation.kinds import ONE_CHOICE
from ...preparation.values.numbers import read_numbers
from ..cells import as_text
from ..layouts.questionnaire import impersonal, questionnaire_items
from ..nested import expecting, parse
from ..source import Source

LIKERT, CHOICE = "survey-likert", "survey-multi-choice"
PLUGINS = (LIKERT, CHOICE, "survey")
UNNAMED = r"(P\d+_)?Q\d+|question\d+(_.+)?"  # the plugins count these afresh on each page
FEWEST_ITEMS = 5


def questionnaire_pages(source: Source, responses: pd.Series) -> pd.Series:
    return source.cells("trial_type").isin(PLUGINS) & responses.str.startswith('{"')


def read_items(source: Source, responses: pd.Series, workers: pd.Series) -> pd.DataFrame | None:
    """A row for each item, in the order asked. None unless the questionnaire is the study."""
    pages = questionnaire_pages(source, responses)
    trials = ~pages & ~source.cells("trial_type").str.startswith("survey")
    if not pages.any() or trials.groupby(workers).sum().median() >= FEWEST_ITEMS:
        return None
    items = _unpacked(source, responses[pages], workers[pages])
    unnamed = items["name"].str.fullmatch(UNNAMED)
    unnamed &= bool(items[unnamed].duplicated(["worker", "name"]).any())
    named, asked = items[~unnamed], items.groupby("worker").size().median()
    # The same few questions on page after page are about what each page shows.
    repeated = named.duplicated(["worker", "name"]).mean() > 0.3
    sizes = items.groupby("row").size()
    alike = unnamed.all() and sizes.nunique() == 1 and 1 < sizes.iloc[0] < FEWEST_ITEMS
    if items.empty or asked < FEWEST_ITEMS or repeated or alike:
        return None
    items["task"] = items["name"].mask(unnamed, items["page"] + "_" + items["name"])
    if unnamed.any() and not source.column("task"):
        _check_pages(source, items[unnamed])
    seconds = read_numbers(source.cells("rt")) / 1000 / sizes
    items["seconds"] = items["row"].map(seconds)
    items = _without_others(source, items[items["label"] != ""])
    source.skip(~pages, "of other screens than questionnaires")
    question = read_numbers(items["label"]).notna().map({True: "scale", False: "choice"})
    columns = ["task", "worker", "label", "seconds"]
    return items[columns].assign(question=question, kind=ONE_CHOICE).reset_index(drop=True)


def _unpacked(source: Source, responses: pd.Series, workers: pd.Series) -> pd.DataFrame:
    # A node's id stays the same where some participants skip a page, but version 8 has none.
    nodes = source.cells("internal_node_id")[responses.index]
    place = pd.factorize(nodes)[0] if (nodes != "").all() else workers.groupby(workers).cumcount()
    names = pd.Series(np.asarray(place) + 1, responses.index).map("page{}".format)
    if column := source.column("task"):
        names = source.cells(column)[responses.index]
    columns = (source.cells(name)[responses.index] for name in ("trial_type", "question_order"))
    pages = zip(responses.index, workers, names, responses, *columns, strict=True)
    with expecting("a survey's response"):
        rows = [
            (row, worker, page, plugin, name, label)
            for row, worker, page, response, plugin, order in pages
            for name, label in _as_asked(list(_answers(parse(response))), plugin, order)
        ]
    return pd.DataFrame(rows, columns=["row", "worker", "page", "plugin", "name", "label"])


def _answers(response: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, str]]:
    """A matrix has an answer for each of its rows. A list is no point of a scale."""
    for name, value in response.items():
        if isinstance(value, dict):
            yield from _answers(value, f"{prefix}{name}_")
        elif not isinstance(value, list):
            yield prefix + name, as_text(value)


def _as_asked(answers: list, plugin: str, order: str) -> list:
    """Only the multiple-choice plugin keeps its own order where it shuffled the questions."""
    places = list(map(int, re.findall(r"\d+", order))) if plugin == CHOICE else []
    return [answers[at] for at in places] if sorted(places) == [*range(len(answers))] else answers


def _check_pages(source: Source, unnamed: pd.DataFrame) -> None:
    fixed = unnamed[unnamed["plugin"].isin([LIKERT, CHOICE])]
    sizes = fixed.groupby(["page", "row"]).size().groupby("page").nunique()
    if (sizes > 1).any():
        raise InputError(
            "the questions have no names, and participants saw different pages, so their answers "
            "cannot be matched; add a column that names each page, and pass it as --task"
        )
    source.notes.append(
        "Questions with no name are told apart by their page's position. If pages were shuffled, "
        "pass a column that names the page as --task."
    )


def _without_others(source: Source, items: pd.DataFrame) -> pd.DataFrame:
    """Without consent, demographics and free text."""
    table = items.drop_duplicates(["worker", "task"]).pivot(
        index="worker", columns="task", values="label"
    )
    table = table.fillna("").rename_axis(columns=None)
    scaled = set(items["task"][items["plugin"] == LIKERT]) & set(impersonal(table, {}))
    kept = items["task"].isin(scaled | set(questionnaire_items(table, {})))
    if not kept.all():
        left = items["task"][~kept].unique()
        source.notes.append(
            f"Left out {count(len(left), 'question')} as no part of a scale: {some(left)}."
        )
    return items[kept]
