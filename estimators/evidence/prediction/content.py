"""The tasks' text and features, and the user's own classifier, in the order of the job's tasks."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from crowdtell.schema import InputError

from ...job import Job
from ...phrases import count, quote, some
from ...preparation.frames import as_frame
from ...preparation.gold import task_id
from ...preparation.spelling import fold
from ...preparation.values.numbers import read_numbers
from ...sets import count_labels, distinct_labels
from .features import of_numbers, of_text
from .ridge import Features

Tell = Callable[[str], None]


@dataclass(frozen=True)
class Content:
    """With a row for each task of the job.

    predictions: task by label, with NaN for a task that has none.
    """

    text: pd.Series | None
    numbers: np.ndarray | None
    predictions: pd.DataFrame | None

    @property
    def given(self) -> bool:
        return any(each is not None for each in (self.text, self.numbers, self.predictions))

    @cached_property
    def features(self) -> dict[str, Features]:
        """By what they were made from."""
        made = {
            "text": None if self.text is None else of_text(self.text),
            "features": None if self.numbers is None else of_numbers(self.numbers),
        }
        return {name: each for name, each in made.items() if each is not None}

    def of(self, tasks: np.ndarray) -> tuple[dict[str, Features], pd.DataFrame | None]:
        features = {
            name: rows if len(tasks) == rows.shape[0] else rows[tasks]
            for name, rows in self.features.items()
        }
        return features, None if self.predictions is None else self.predictions.iloc[tasks]


def read_content(items: Any, predictions: Any, job: Job, notes: list[str]) -> Content:
    """`items` is False to leave even the answers' own column of text unread."""
    if items is None:
        items = _own_items(job.answers)
    elif items is False:
        items = None
    if items is None and predictions is None:
        return Content(None, None, None)
    tasks = job.items.unique(0)
    text, numbers = None, None
    if items is not None:
        table = _by_task(items.to_frame("text") if isinstance(items, pd.Series) else items, "items")
        names = {str(name).strip().lower(): name for name in table.columns}
        numeric = [name for plain, name in names.items() if re.match(r"feature[\W_\d]", plain)]
        if "text" not in names and not numeric:
            raise InputError(
                f"the items need a column named text, or columns named feature_1 and so on; "
                f"they have {some(table.columns, 8) or 'none'}"
            )
        table = _for_tasks(table, tasks, "items", notes)
        text = table[names["text"]] if "text" in names else None
        numbers = _numbers(table[numeric], "items") if numeric else None
    if predictions is not None:
        table = _for_tasks(_by_task(predictions, "predictions"), tasks, "predictions", notes)
        values = _numbers(table, "predictions")
        if (outside := values[(values < 0) | (values > 1.001)]).size:
            raise InputError(f"the predictions must be probabilities, but one is {outside[0]:g}")
        _require_labels(table.columns, job.answers["label"])
        predictions = pd.DataFrame(values, columns=table.columns)
    return Content(text, numbers, predictions)


def _require_labels(columns: pd.Index, answers: pd.Series) -> None:
    labels = count_labels(*distinct_labels(answers))
    if set(map(fold, labels)).isdisjoint(map(fold, columns)):
        raise InputError(
            f"the predictions have the columns {some(columns) or 'task alone'}, and none is a "
            f"label; name them like the labels, which are {some(labels)}"
        )


def _own_items(answers: pd.DataFrame) -> pd.Series | None:
    """The tasks' text, where the answers have a column of it."""
    for name in ("content", "text"):
        if name in answers:
            texts = answers[name].set_axis(answers["task"])
            texts = texts.map(str, na_action="ignore") if texts.dtype == object else texts
            # A column that differs within tasks holds what workers wrote.
            if texts.groupby(level=0).nunique().mean() <= 1.1:
                return texts[~texts.index.duplicated()]
    return None


def _by_task(given: Any, what: str) -> pd.DataFrame:
    if (table := as_frame(given)) is None:
        raise InputError(f"the {what} must be a data frame with a row for each task")
    named = [name for name in table.columns if str(name).strip().lower() == "task"]
    return table.set_index(named[0]) if named else table


def _for_tasks(table: pd.DataFrame, tasks: pd.Index, what: str, notes: list[str]) -> pd.DataFrame:
    ids, wanted = (
        pd.Index([task_id(x) for x in index.tolist()], dtype=object)
        for index in (table.index, tasks)
    )
    table = table.set_axis(ids)[ids.isin(wanted)]
    if table.empty:
        raise InputError(
            f"no task of the {what} has an answer: they are {some(ids, 3) or 'none'}, and the "
            f"answers' are {some(wanted, 3)}. Give them a column named task"
        )
    if not table.index.is_unique:
        table = table[~table.reset_index(allow_duplicates=True).duplicated().to_numpy()]
        if len(twice := table.index[table.index.duplicated()]):
            raise InputError(f"the {what} have differing rows for the task {some(twice.unique())}")
    if missing := int((~wanted.isin(table.index)).sum()):
        notes.append(f"The {what} have no row for {count(missing, 'task')}.")
    return table.reindex(wanted)


def _numbers(table: pd.DataFrame, what: str) -> np.ndarray:
    columns = []
    for name, cells in table.items():
        if cells.dtype.kind not in "biuf":
            text = cells.astype(object).fillna("").map(str).str.strip()
            cells = read_numbers(text)
            unread = text[cells.isna() & ~text.str.lower().isin(["", "na", "n/a", "nan", "null"])]
            if len(unread):
                raise InputError(
                    f"the column {quote(name)} of the {what} takes numbers, "
                    f"not {quote(unread.iloc[0])}"
                )
        columns.append(cells.to_numpy(float, na_value=np.nan))
    values = np.column_stack(columns) if columns else np.zeros((len(table), 0))
    return np.where(np.isfinite(values), values, np.nan)
