"""What workers' reports of "not displayed" mean for a hosted job's labels."""

from dataclasses import replace

import pandas as pd

from crowdtell.collector import Project, Store
from crowdtell.collector.hosted.lookup import reported_tasks, tasks_with_overruled_reports
from crowdtell.estimators.analysis import Analysis
from crowdtell.estimators.phrases import count
from crowdtell.schema.kinds import is_report


def without_overruled_reports(
    store: Store, project: Project, answers: pd.DataFrame
) -> pd.DataFrame:
    """Keep "not displayed" from outvoting the answers bought for an item that does display."""
    with store.read() as connection:
        overruled = tasks_with_overruled_reports(connection, project.id)
    labels = answers.loc[answers["task"].isin(overruled), "label"]
    reports = [row for row, label in labels.items() if is_report(label)]
    return answers.drop(reports).reset_index(drop=True) if reports else answers


def doubt_undisplayed(store: Store, project: Project, result: Analysis) -> Analysis:
    """However sure the model is of "not displayed", such a task has yet to get its label."""
    labels, expected = result.labels.copy(), result.summary["expected_accuracy"]
    with store.read() as connection:
        reported = reported_tasks(connection, project.id)
    blank = labels.index.get_level_values("task").isin(reported)
    blank[blank] = [is_report(label) for label in labels["label"][blank]]
    if not blank.any():
        return result
    labels["needs_review"] |= blank
    summary = result.summary | {"needs_review": int(labels["needs_review"].sum())}
    if expected is not None:
        summary["expected_accuracy"] = max(
            expected - labels["confidence"][blank].sum() / len(labels), 0
        )
    tasks = count(labels.index[blank].get_level_values("task").nunique(), "task")
    note = f"Counted {tasks} that workers could not see as in need of review, and not as right."
    return replace(result, labels=labels, summary=summary, notes=[*result.notes, note])
