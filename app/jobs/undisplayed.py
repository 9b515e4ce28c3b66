"""What workers' reports of "not displayed" mean for a hosted job's labels."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

import numpy as np
import pandas as pd

from crowdtell.collector import Project, Store
from crowdtell.collector.hosted.lookup import reported_tasks, tasks_with_overruled_reports
from crowdtell.estimators.analysis import Analysis
from crowdtell.estimators.phrases import count
from crowdtell.schema import InputError
from crowdtell.schema.kinds import is_report


class OnlyReports(InputError):
    """There is nothing to analyze yet, and nothing wrong with the data."""


@contextmanager
def only_reports_explained(answers: pd.DataFrame) -> Iterator[None]:
    """A kind that sets reports aside is left with no answers, and would blame the labels."""
    try:
        yield
    except InputError as error:
        if all(map(is_report, answers["label"])):
            raise OnlyReports("so far, workers have only said “Not displayed”") from error
        raise


def without_overruled_reports(
    store: Store, project: Project, answers: pd.DataFrame
) -> pd.DataFrame:
    """Keep "not displayed" from deciding the label of an item that is taken to display."""
    with store.read() as connection:
        overruled = tasks_with_overruled_reports(connection, project.id)
    labels = answers.loc[answers["task"].isin(overruled), "label"]
    reports = [row for row, label in labels.items() if is_report(label)]
    if len(reports) in (0, len(answers)):  # with nothing left, there would be no results at all
        return answers
    return answers.drop(reports).reset_index(drop=True)


def doubt_undisplayed(store: Store, project: Project, result: Analysis) -> Analysis:
    """However sure the model is of "not displayed", such a task has yet to get its label."""
    labels, expected = result.labels.copy(), result.summary["expected_accuracy"]
    with store.read() as connection:
        reported = reported_tasks(connection, project.id)
    tasks = labels.index.get_level_values("task")
    blank = tasks.isin(reported) & ~labels["gold"].to_numpy(bool)
    unanswered = blank & tasks.isin([task for task, answers in reported.items() if not answers])
    if unanswered.any():
        labels = _label_as_reported(labels, unanswered, result.answers)
    blank[blank] = [is_report(label) for label in labels["label"][blank]]
    if not blank.any():
        return result
    labels["needs_review"] |= blank
    summary = result.summary | {"needs_review": int(labels["needs_review"].sum())}
    if expected is not None:
        # The mean is over labels that are right or wrong: no opinions, ratings or unused gold.
        questions = (each.question for each in result.labellings)
        judged = np.concatenate([q.items for q in questions if not (q.opinion or q.error_unit)])
        lost = labels["confidence"].where(blank, 0).reindex(result.items[judged]).mean()
        summary["expected_accuracy"] = max(expected - float(lost), 0)
        if measured := result.summary["measured_accuracy"]:
            lowered = max(measured["expected"] - float(lost), 0)
            summary["measured_accuracy"] = measured | {"expected": lowered}
    unseen = count(tasks[blank].nunique(), "task")
    note = f"Counted {unseen} that workers could not see as in need of review, and not as right."
    return replace(result, labels=labels, summary=summary, notes=[*result.notes, note])


def _label_as_reported(
    labels: pd.DataFrame, rows: np.ndarray, answers: pd.DataFrame
) -> pd.DataFrame:
    """With nothing but reports, whatever else the model makes of a task is a guess."""
    keys = list(labels.index.names)
    reported = answers.drop_duplicates(keys).set_index(keys)["label"].astype(object)
    label = labels["label"].astype(object).mask(rows, reported.reindex(labels.index))
    scores = {name: labels[name].mask(rows) for name in labels.columns if name.startswith("score")}
    return labels.assign(label=label, **scores)
