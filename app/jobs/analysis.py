"""Analyze a project in the store, with what its requester has told the store."""

from dataclasses import replace
from itertools import islice
from typing import Any
from urllib.parse import urljoin

import pandas as pd
from sqlalchemy import select

from crowdtell.collector import Project, Store
from crowdtell.collector.hosted.job import is_report
from crowdtell.collector.hosted.pages import workers_link
from crowdtell.collector.hosted.pool import Pool
from crowdtell.collector.hosted.pool.places import Queue
from crowdtell.collector.hosted.tables import audits, items, overrides
from crowdtell.estimators.analysis import Analysis, analyze
from crowdtell.estimators.phrases import count
from crowdtell.estimators.readers import Dataset
from crowdtell.schema import InputError, answers_table
from crowdtell.schema.columns import KNOWN


def read_project(store: Store, project: Project, previews: bool = False) -> Dataset:
    answers = answers_table(store.answers(project, previews=previews))
    if answers.empty:
        tried = any(store.answers(project, previews=True))
        hint = ", only previews: add --previews to analyze those" if tried else ""
        raise InputError(f"the project {project.name!r} has no answers yet{hint}")
    query = select(items.c.task, items.c.text, items.c.image).where(
        items.c.project_id == project.id, items.c.role != "practice"
    )
    with store.read() as connection:
        content = {
            task: " | ".join(filter(None, [text, _address(image, project)]))
            for task, text, image in connection.execute(query.order_by(items.c.number))
        }
        pool = Pool.of(connection, project.id)
    workers = pd.Index(answers["worker"].unique())
    if not pool:
        return Dataset(answers, workers)
    options = {question.name: question.labels for question in pool.job.questions}
    return Dataset(answers, workers, None, pd.Series(content), list(content), options)


def analyze_project(
    store: Store, project: Project, answers: pd.DataFrame, **options: Any
) -> Analysis:
    """`analyze`, with the job's gold, the audit's labels and the requester's own verdicts."""
    return amend(store, project, fit_project(store, project, answers, **options))


def fit_project(
    store: Store,
    project: Project,
    answers: pd.DataFrame,
    opinion: bool | list[str] = False,
    **options: Any,
) -> Analysis:
    """What the model itself says."""
    answers = _without_overruled_reports(store, project, answers)
    answers = _with_known_labels(store, project, answers)
    if opinion is not True and project.opinions:
        declared = set(map(str.casefold, project.opinions))
        if "question" in answers:
            asked = list(answers["question"].unique())
        else:
            asked = [row.question for row in islice(store.answers(project, previews=True), 1)]
        own = [question for question in asked if question.casefold() in declared]
        opinion = "all" in declared or [*(opinion or []), *own]
    return analyze(answers, opinion=opinion, **options)


def amend(store: Store, project: Project, result: Analysis) -> Analysis:
    """Add what the model cannot know: unused gold, what did not display, and own verdicts."""
    for step in (_with_all_gold, _doubt_undisplayed, _overrule):
        result = step(store, project, result)
    return result


def _address(image: str, project: Project) -> str:
    return "" if not image or image.startswith("data:") else urljoin(workers_link(project), image)


def _without_overruled_reports(
    store: Store, project: Project, answers: pd.DataFrame
) -> pd.DataFrame:
    """Keep "not displayed" from outvoting the answers bought for an item that does display."""
    query = select(items.c.task).where(
        items.c.project_id == project.id,
        items.c.queue != Queue.UNDISPLAYED.value,
        items.c.answers > 0,
        (items.c.dismissed > 0) | (items.c.reports >= items.c.answers),
    )
    with store.read() as connection:
        labels = answers.loc[answers["task"].isin(set(connection.scalars(query))), "label"]
    reports = [row for row, label in labels.items() if is_report(label)]
    return answers.drop(reports).reset_index(drop=True) if reports else answers


def _with_known_labels(store: Store, project: Project, answers: pd.DataFrame) -> pd.DataFrame:
    hosted = select(items.c.task, items.c.gold).where(
        items.c.project_id == project.id, items.c.queue == Queue.GOLD.value
    )
    audited = select(audits.c.task, audits.c.question, audits.c.label)
    with store.read() as connection:
        known = [
            (task, *each) for task, gold in connection.execute(hosted) for each in gold.items()
        ]
        known += map(tuple, connection.execute(audited.where(audits.c.project_id == project.id)))
    if not known:
        return answers
    keys = [name for name in ("task", "question") if name in answers]
    table = pd.DataFrame(known, columns=["task", "question", KNOWN]).drop_duplicates(keys)
    return answers.merge(table[[*keys, KNOWN]], how="left", on=keys)


def _with_all_gold(store: Store, project: Project, result: Analysis) -> Analysis:
    """Add a hosted job's gold that the model had no use for."""
    query = select(items.c.task, items.c.gold).where(
        items.c.project_id == project.id, items.c.role == "gold"
    )
    with store.read() as connection:
        hosted = {row.task: row.gold for row in connection.execute(query)}
    labels = result.labels
    keys = list(labels.index.names)
    rows = [(task, *each) for task, gold in hosted.items() for each in gold.items()]
    known = pd.DataFrame(rows, columns=["task", "question", "label"]).set_index(keys)[["label"]]
    known = known[~known.index.isin(labels.index[labels["gold"]])]
    if len(known):
        answers = labels["answers"].reindex(known.index, fill_value=0)
        known = known.assign(confidence=1.0, answers=answers, gold=True)
        known = known.reindex(columns=labels.columns, fill_value=False)
        labels = pd.concat([labels[~labels.index.isin(known.index)], known]).sort_index()
    return replace(result, labels=labels)


def _doubt_undisplayed(store: Store, project: Project, result: Analysis) -> Analysis:
    """However sure the model is of "not displayed", such a task has yet to get its label."""
    query = select(items.c.task).where(items.c.project_id == project.id, items.c.reports > 0)
    labels, expected = result.labels.copy(), result.summary["expected_accuracy"]
    with store.read() as connection:
        blank = labels.index.get_level_values("task").isin(set(connection.scalars(query)))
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


def _overrule(store: Store, project: Project, result: Analysis) -> Analysis:
    query = select(overrides.c.worker, overrides.c.verdict)
    with store.read() as connection:
        rows = connection.execute(query.where(overrides.c.project_id == project.id))
        own = {worker: verdict for worker, verdict in rows if worker in result.workers.index}
    if not own:
        return result
    workers = result.workers.astype({"verdict": object, "reason": object})
    for worker, verdict in own.items():
        said, reason = workers.loc[worker, ["verdict", "reason"]]
        workers.loc[worker, "verdict"] = verdict
        workers.loc[worker, "reason"] = f"Set by the requester. The model said {said}: {reason}"
    verdicts = dict.fromkeys(result.summary["verdicts"], 0) | dict(
        workers["verdict"].value_counts()
    )
    return replace(
        result,
        workers=workers,
        summary=result.summary | {"verdicts": {name: int(n) for name, n in verdicts.items()}},
        notes=[*result.notes, f"The requester set {count(len(own), 'verdict')} on the dashboard."],
    )
