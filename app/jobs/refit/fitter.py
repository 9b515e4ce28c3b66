"""One refit: read what is new, analyze, and write the results where requests can read them."""

import logging
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any, TypeVar

import msgspec
import numpy as np
import pandas as pd

from crowdtell.collector import Project, Store
from crowdtell.collector.hosted.pool import Pool
from crowdtell.collector.hosted.pool.places import Places
from crowdtell.collector.hosted.pool.pool import sample_size
from crowdtell.collector.oversight.claim import Cancelled, Claim
from crowdtell.collector.oversight.estimates import (
    Estimate,
    delete_estimates,
    read_estimates,
    save_estimates,
)
from crowdtell.collector.store.reading import Cursor
from crowdtell.estimators.analysis import Analysis
from crowdtell.estimators.kinds import Labelling
from crowdtell.estimators.sets import count_labels, distinct_labels
from crowdtell.estimators.spending import worth_another_answer
from crowdtell.report.kinds import report_on
from crowdtell.report.view import describe
from crowdtell.schema import InputError, answers_table

from ..analysis import amend, fit_project
from ..machines import add_machines_answers
from ..undisplayed import OnlyReports
from .pairs import suggest_pairs
from .release import RELEASE

ROWS_AT_ONCE = 200
MOST_OPTIONS = 200  # offered in the audit of a job that is hosted elsewhere
T = TypeVar("T")

log = logging.getLogger(__name__)


class Fitter:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._tables: dict[int, tuple[Cursor, pd.DataFrame]] = {}

    def attempt(self, claim: Claim) -> str | None:
        """Refit, and return what went wrong, if anything."""
        try:
            self._refit(claim)
        except Cancelled:
            pass
        except InputError as error:
            return str(error)
        except Exception as error:
            log.exception("The refit failed")
            return f"{type(error).__name__}; the collector's log has the details."
        return None

    def _refit(self, claim: Claim) -> None:
        store, started = self._store, time.time()
        project = next((p for p in store.projects.all() if p.id == claim.project_id), None)
        if not project:
            raise Cancelled
        # Counted before the events are read, so the fit has seen at least these answers.
        with store.read() as connection:
            pool = Pool.of(connection, project.id)
            counted = pool.places() if pool and pool.job.adaptive else {}
            numbers = pool.numbers() if pool and counted else {}
        cursor, answers = self._catch_up(project)
        overview = None
        if len(answers):
            answers = add_machines_answers(store, project, answers)
            with suppress(OnlyReports):
                result = fit_project(store, project, answers)
                if pool and counted:
                    self._steer(claim, pool, counted, numbers, result)
                if pool and pool.job.listed:
                    suggest_pairs(store, claim, result)
                overview = self._publish_workers(claim, project, result)

        with claim.publishing(store, RELEASE, cursor.batch, started, overview) as connection:
            if (now := Pool.of(connection, project.id)) and pool and now.job.needs_model:
                now.set(unjudged_since=None if now.received == pool.received else started)

    def _catch_up(self, project: Project) -> tuple[Cursor, pd.DataFrame]:
        """The answers table, reducing only the workers who have sent something since last time."""
        since, table = self._tables.pop(project.id, (None, pd.DataFrame()))
        changes = self._store.changes(project, since)
        if changes.complete or table.empty:
            table = answers_table(self._store.answers(project))
        elif len(fresh := answers_table(self._store.answers(project, changes.workers))):
            if ("question" in fresh) != ("question" in table):
                return self._catch_up(project)
            others = table[~table["worker"].isin(changes.workers)]
            table = pd.concat([others, fresh], ignore_index=True).infer_objects()
        self._tables[project.id] = changes.cursor, table
        return changes.cursor, table

    def _steer(
        self,
        claim: Claim,
        pool: Pool,
        counted: dict[int, Places],
        numbers: dict[str, int],
        result: Analysis,
    ) -> None:
        """Open the tasks that are worth another answer, and close the rest."""
        job = pool.job
        chosen = worth_another_answer(
            result, job.target_confidence, job.max_answers, job.min_priority, job.target_width
        )
        # Two digits, so that a slight drift rewrites nothing.
        priorities = {
            numbers[task]: float(f"{priority:.2g}")
            for task, priority in zip(chosen.index, chosen["priority"], strict=True)
            if task in numbers
        }
        answered = sum(counted[number].answers > 0 for number in numbers.values())
        sampled = job.leaves_to_machines and answered >= sample_size(len(numbers))
        by_machines = _labelled_by_machines(result) if sampled else set()
        changes = []
        for task, number in numbers.items():
            old = counted[number]
            new = old.answers, old.answers + (number in priorities), priorities.get(number, 0)
            if (old.answers or task in by_machines) and new != (
                old.judged,
                old.wanted,
                old.priority,
            ):
                changes.append((number, *new))
        # Opening comes first, or the job could look finished in between.
        changes.sort(key=lambda change: -change[-1])
        for chunk in _paced(changes):
            with claim.writing(self._store) as connection:
                live = Pool.of(connection, pool.project_id)
                assert live
                with live.changing(number for number, *_ in chunk) as places:
                    for number, judged, wanted, priority in chunk:
                        own = places[number]
                        own.judged, own.wanted, own.priority = judged, wanted, priority

    def _publish_workers(self, claim: Claim, project: Project, result: Analysis) -> dict[str, Any]:
        """Store a row for each worker, and return the rest of the report, which names none."""
        view = describe(amend(self._store, project, result))
        view = msgspec.json.decode(msgspec.json.encode(view, enc_hook=lambda number: number.item()))
        modelled = result.workers[["verdict", "reason", "settled"]].to_dict("index")
        with self._store.read() as connection:
            stored = {row.worker: row for row in read_estimates(connection, project.id)}
        rows = []
        for turn, details in enumerate(view["workers"]):
            worker = details["worker"]
            row = Estimate(worker, turn, modelled[worker]["verdict"], details | modelled[worker])
            if row != stored.get(worker):
                rows.append(row)
        for chunk in _paced(rows):
            with claim.writing(self._store) as connection:
                save_estimates(connection, project.id, chunk)
        for gone in _paced(list(stored.keys() - modelled.keys())):
            with claim.writing(self._store) as connection:
                delete_estimates(connection, project.id, gone)
        parts = ("headline", "sections", "review", "confused", "matrices", "behavior", "variants")
        return {name: view[name] for name in parts} | {"audit": _audit_sample(result)}


def _labelled_by_machines(result: Analysis) -> set[str]:
    """The tasks whose every question has a label of known confidence."""
    known = result.labels["confidence"].notna().groupby(level="task").sum()
    return set(known.index[known == len(result.questions)])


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


def _paced(rows: Sequence[T]) -> Iterator[Sequence[T]]:
    """Short writes with gaps between them, so that workers' requests seldom wait for the lock."""
    for start in range(0, len(rows), ROWS_AT_ONCE):
        began = time.monotonic()
        yield rows[start : start + ROWS_AT_ONCE]
        time.sleep(min(3 * (time.monotonic() - began), 0.1))
