"""Camps and the user's groups: who is in each, how they agree, and the tasks that divide them."""

from typing import Any

import numpy as np
import pandas as pd

from crowdtell.estimators.analysis import Analysis
from crowdtell.estimators.groups.compare import Comparison
from crowdtell.estimators.groups.given import verdicts_by_group

from ..text import figure, records, short
from .tasks import among

MOST_TASKS = 20
MOST_COLUMNS = 4  # groups whose answers are shown side by side
MOST_NAMED = 8  # workers
MOST_ANSWERS = 3


def camps(result: Analysis) -> list[dict[str, Any]]:
    return [_comparison(each, result) for each in result.camps]


def groups(result: Analysis) -> dict[str, Any] | None:
    if "group" not in result.workers:
        return None
    verdicts = verdicts_by_group(result.workers)
    return {
        "verdicts": records(verdicts.assign(name=verdicts.index.map(short))),
        "ungrouped": int(result.workers["group"].isna().sum()),
        "questions": [_comparison(each, result) for each in result.groups],
    }


def _comparison(found: Comparison, result: Analysis) -> dict[str, Any]:
    table, members = found.groups, found.members
    named = [list(map(short, members.index[members == name][:MOST_NAMED])) for name in table.index]
    shown = table.index[table.index.isin(table["workers"].nlargest(MOST_COLUMNS).index)]
    return {
        "question": "" if found.question is None else short(found.question),
        "groups": records(
            table.assign(name=table.index.map(short), members=pd.Series(named, table.index))
        ),
        "p_value": figure(found.p_value),
        "columns": list(map(short, shown)),
        "tasks": _tasks(found, shown, result),
    }


def _tasks(found: Comparison, shown: pd.Index, result: Analysis) -> list[dict[str, Any]]:
    items = found.tasks.index[:MOST_TASKS]
    answers = result.answers[among(result.answers, items)]
    keys = [np.asarray(answers[name]) for name in items.names]
    given = answers["label"].astype(object).map(short)
    votes = given.groupby([*keys, np.asarray(answers["worker"].map(found.members))]).value_counts()
    commonest: dict[tuple, list] = {}
    for (*key, label), times in zip(votes.index.tolist(), votes.tolist(), strict=True):
        commonest.setdefault(tuple(key), []).append((label, times))
    rows = []
    for key, row in result.labels.loc[items].to_dict("index").items():
        item = key if isinstance(key, tuple) else (key,)
        rows.append(
            {
                "task": short(item[0], 200),
                "question": short(item[1]) if item[1:] and found.question is None else "",
                "content": short(row.get("content") or "", 300),
                "votes": [commonest.get((*item, name), [])[:MOST_ANSWERS] for name in shown],
            }
        )
    return rows
