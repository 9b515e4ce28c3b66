"""One refit: read what is new, analyze, and write the results where requests can read them."""

import logging
import time
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

import pandas as pd

from crowdtell.collector import Project, Store
from crowdtell.collector.hosted.pool import Pool
from crowdtell.collector.oversight.claim import Cancelled, Claim
from crowdtell.collector.store.reading import Cursor
from crowdtell.estimators.update import WholeFit
from crowdtell.schema import InputError, answers_table

from ..analysis import fit_project
from ..machines import add_machines_answers
from ..undisplayed import OnlyReports
from .pairs import suggest_pairs
from .publishing import Turns, publish_all, publish_some
from .release import RELEASE
from .steering import Counts, steer

UPDATE_SECONDS = 60  # after a whole fit, for which a large job is only updated

log = logging.getLogger(__name__)


@dataclass
class Latest:
    """A project's last whole fit, and how far the events have been read since."""

    fit: WholeFit
    turns: Turns
    revision: int
    finished: float
    updated_to: Cursor


class Fitter:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._tables: dict[int, tuple[Cursor, pd.DataFrame]] = {}
        self._latest: dict[int, Latest] = {}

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
        project = next((p for p in self._store.projects.all() if p.id == claim.project_id), None)
        if not project:
            raise Cancelled
        latest = self._latest.pop(project.id, None)
        if latest and self._update(claim, project, latest):
            self._latest[project.id] = latest
        else:
            del latest  # it holds the old table
            self._fit_whole(claim, project)

    def _fit_whole(self, claim: Claim, project: Project) -> None:
        store, started = self._store, time.time()
        with store.read() as connection:
            pool = Pool.of(connection, project.id)
            counts = Counts.of_all(pool) if pool and pool.job.adaptive else None
        cursor, answers = self._catch_up(project)
        overview = latest = None
        if len(answers):
            with suppress(OnlyReports):
                result = fit_project(store, project, add_machines_answers(store, project, answers))
                if pool and counts:
                    steer(store, claim, pool, counts, result)
                if pool and pool.job.listed:
                    suggest_pairs(store, claim, result)
                overview, turns = publish_all(store, claim, project, result)
                fit = WholeFit(answers, result)
                latest = Latest(fit, turns, claim.revision, time.time(), cursor)
        with claim.publishing(store, RELEASE, cursor.batch, started, overview) as connection:
            _mark_judged(Pool.of(connection, project.id), pool, started)
        if latest:
            self._latest[project.id] = latest

    def _update(self, claim: Claim, project: Project, latest: Latest) -> bool:
        """Refit only the workers and tasks with new answers. False if a whole fit is needed.

        The stored fit is not marked as having seen them, so a whole fit follows in time.
        """
        store, started = self._store, time.time()
        if claim.revision != latest.revision or started > latest.finished + UPDATE_SECONDS:
            return False
        with store.read() as connection:
            pool = Pool.of(connection, project.id)
        changes = store.changes(project, self._tables[project.id][0])
        if changes.complete or not changes.workers or not latest.fit.can_update(changes.workers):
            return False
        if changes.cursor != latest.updated_to:
            changed = answers_table(store.answers(project, changes.workers))
            update = latest.fit.update(changed, partial(fit_project, store, project))
            if not update:
                return False
            if pool and pool.job.adaptive:
                with store.read() as connection:
                    counts = Counts.of_some(Pool.of(connection, project.id) or pool, update.answers)
                steer(store, claim, pool, counts, update.result)
            publish_some(store, claim, project, update.result, update.workers, latest.turns)
            latest.updated_to = changes.cursor
        with claim.writing(store) as connection:
            _mark_judged(Pool.of(connection, project.id), pool, started)
        return True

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


def _mark_judged(now: Pool | None, then: Pool | None, started: float) -> None:
    """`then` is the job as it stood when the fit `started`."""
    if now and then and now.job.needs_model:
        now.set(unjudged_since=None if now.received == then.received else started)
