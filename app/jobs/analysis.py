"""Analyze a project in the store, with what its requester has told the store."""

from dataclasses import replace
from typing import Any

import pandas as pd
from sqlalchemy import select

from crowdtell.collector import Project, Store
from crowdtell.collector.hosted.job import is_report
from crowdtell.collector.hosted.pool.places import Queue
from crowdtell.collector.hosted.tables import audits, items, overrides
from crowdtell.estimators.analysis import Analysis, analyze
from crowdtell.estimators.phrases import count
from crowdtell.schema import answers_table
from crowdtell.schema.columns import KNOWN


def analyze_project(
    store: Store,
    project: Project,
    gold: pd.Series | None = None,
    *,
    answers: pd.DataFrame | None = None,
    **options: Any,
) -> Analysis:
    """`analyze`, with the job's gold, the audit's labels and the requester's own verdicts."""
    if answers is None:
        answers = answers_table(store.answers(project))
    result = analyze(to_fit(store, project, answers), gold, **options)
    return overrule(store, project, _with_every_item(store, project, result))


def to_fit(store: Store, project: Project, answers: pd.DataFrame) -> pd.DataFrame:
    """The stored answers as the model is to see them."""
    return _with_known_labels(store, project, _without_overruled_reports(store, project, answers))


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


def _with_every_item(store: Store, project: Project, result: Analysis) -> Analysis:
    """Add a hosted job's gold that the model had no use for, and count the tasks left out."""
    query = select(items.c.task, items.c.gold).where(
        items.c.project_id == project.id, items.c.role != "practice"
    )
    with store.read() as connection:
        hosted = {row.task: row.gold for row in connection.execute(query)}
    labels, notes = result.labels, result.notes
    if left := len({t for t in hosted if not hosted[t]} - set(labels.index.get_level_values(0))):
        notes = [
            *notes,
            f"The labels leave out {count(left, 'task')} that no one has answered yet.",
        ]
    keys = list(labels.index.names)
    rows = [(task, *each) for task, gold in hosted.items() for each in gold.items()]
    known = pd.DataFrame(rows, columns=["task", "question", "label"]).set_index(keys)[["label"]]
    known = known[~known.index.isin(labels.index[labels["gold"]])]
    if len(known):
        answers = labels["answers"].reindex(known.index, fill_value=0)
        known = known.assign(confidence=1.0, answers=answers, gold=True)
        known = known.reindex(columns=labels.columns, fill_value=False)
        labels = pd.concat([labels[~labels.index.isin(known.index)], known]).sort_index()
    return replace(result, labels=labels, notes=notes)


def overrule(store: Store, project: Project, result: Analysis) -> Analysis:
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
