"""A fit's results, where requests can read them."""

from typing import Any

import msgspec
import numpy as np
import pandas as pd

from crowdtell.collector import Project, Store
from crowdtell.collector.oversight.claim import Claim
from crowdtell.collector.oversight.estimates import (
    Estimate,
    delete_estimates,
    read_estimates,
    save_estimates,
)
from crowdtell.estimators.analysis import Analysis
from crowdtell.estimators.kinds import Labelling
from crowdtell.estimators.sets import count_labels, distinct_labels
from crowdtell.report.kinds import report_on
from crowdtell.report.view import describe
from crowdtell.report.view.workers import worker_rows

from ..analysis import amend, with_overrides
from .pacing import paced

MOST_OPTIONS = 200  # offered in the audit of a job that is hosted elsewhere
# The parts of the report that name no worker.
OVERVIEW = (
    "headline",
    "sections",
    "review",
    "confused",
    "matrices",
    "behavior",
    "variants",
    "machines",
)

Turns = dict[str, int]  # each worker's place in the dashboard's list


def publish_all(
    store: Store, claim: Claim, project: Project, result: Analysis
) -> tuple[dict[str, Any], Turns]:
    """Store a row for each worker. Returns the rest of the report, and the workers' order."""
    view = _plain(describe(amend(store, project, result)))
    turns = {row["worker"]: turn for turn, row in enumerate(view["workers"])}
    with store.read() as connection:
        stored = {row.worker: row for row in read_estimates(connection, project.id)}
    rows = _estimates(view["workers"], result, turns)
    _save(store, claim, [row for row in rows if row != stored.get(row.worker)])
    for gone in paced(list(stored.keys() - turns.keys())):
        with claim.writing(store) as connection:
            delete_estimates(connection, project.id, gone)
    return {name: view[name] for name in OVERVIEW} | {"audit": _audit_sample(result)}, turns


def publish_some(
    store: Store, claim: Claim, project: Project, result: Analysis, workers: pd.Index, turns: Turns
) -> None:
    """Each keeps their turn, and newcomers come last."""
    rows = _plain(worker_rows(with_overrides(store, project, result), None, only=workers))
    for row in rows:
        turns.setdefault(row["worker"], len(turns))
    _save(store, claim, _estimates(rows, result, turns))


def _estimates(rows: list[dict[str, Any]], result: Analysis, turns: Turns) -> list[Estimate]:
    """With the model's own verdicts, in place of any that the requester set."""
    workers = [row["worker"] for row in rows]
    columns = ["verdict", "reason", "settled"]
    modelled: list[Any] = result.workers.loc[workers, columns].to_dict("records")
    return [
        Estimate(worker, turns[worker], own["verdict"], row | own)
        for worker, row, own in zip(workers, rows, modelled, strict=True)
    ]


def _save(store: Store, claim: Claim, rows: list[Estimate]) -> None:
    for chunk in paced(rows):
        with claim.writing(store) as connection:
            save_estimates(connection, claim.project_id, chunk)


def _plain(value: Any) -> Any:
    """As it will come back from the database, with Python's numbers in place of NumPy's."""
    return msgspec.json.decode(msgspec.json.encode(value, enc_hook=lambda number: number.item()))


def _audit_sample(result: Analysis) -> list[dict[str, Any]]:
    """For each question, the tasks still to audit and the labels to offer."""
    due, entries = result.labels["audit"].reindex(result.items).to_numpy(bool), []
    for labelling in result.questions:
        question = labelling.question
        others = [x.table.index for x in result.unanswered if x.name == question.name]
        items = np.concatenate([question.items, *others])
        tasks = result.items[items[due[items]]].get_level_values("task")
        entries.append(
            {
                "question": question.name or result.summary.get("question", ""),
                "kind": question.kind,
                "opinion": question.opinion,
                "labels": _options(labelling, result) if len(tasks) else [],
                "tasks": tasks.tolist(),
            }
        )
    return entries


def _options(labelling: Labelling, result: Analysis) -> list[str]:
    """In the kind's own order or, where there are too many, those that workers used most."""
    options = report_on(labelling).options()
    if 0 < len(options) <= MOST_OPTIONS:
        return options
    uses = count_labels(*distinct_labels(result.answers["label"].iloc[labelling.question.rows]))
    return sorted(str(label) for label, _ in uses.most_common(MOST_OPTIONS))
