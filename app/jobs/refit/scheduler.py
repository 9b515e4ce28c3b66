"""Refit the jobs that act on a model, and the projects that someone is watching."""

import logging
import multiprocessing
import os
import signal
import threading
import time
from contextlib import suppress
from multiprocessing.connection import Connection as Pipe
from typing import Any, Self

from crowdtell.collector import Store
from crowdtell.collector.hosted.pool import Pool, awaiting_model
from crowdtell.collector.oversight.claim import CLAIM_SECONDS, Cancelled, Claim
from crowdtell.collector.oversight.fits import fit_states
from crowdtell.collector.store import Unavailable
from crowdtell.collector.store.reading import LatestBatches

from .release import RELEASE

POLL_SECONDS = 0.5
WATCH_SECONDS = 60  # after the dashboard was last loaded
IDLE_SECONDS = 300  # before the child ends, and frees its memory
LONGEST_FIT = 3600
REST_AFTER_FAILURE = 10
NICENESS = 5  # more, and a starved child could hold the write lock for long

log = logging.getLogger(__name__)


class Scheduler:
    def __init__(self, store: Store) -> None:
        self.latest = LatestBatches()
        self._store = store
        self._watched: dict[int, float] = {}
        self._child: Child | None = None
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._run, name="refit", daemon=True)

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._stopping.set()
        self._thread.join()

    def watch(self, project_id: int) -> None:
        self._watched[project_id] = time.monotonic()

    def _run(self) -> None:
        last_fit = time.monotonic()
        while not self._stopping.wait(POLL_SECONDS):
            try:
                for project_id in self._due():
                    if self._stopping.is_set():
                        break
                    if claim := Claim.take(self._store, project_id):
                        with suppress(Cancelled):
                            self._refit(claim)
                        last_fit = time.monotonic()
            except Unavailable:
                pass  # requests report it, and the next round tries again
            except Exception:
                log.exception("The refit could not be run")
            if time.monotonic() - last_fit > IDLE_SECONDS:
                self._end_child()
        self._end_child()

    def _due(self) -> list[int]:
        since = time.monotonic() - WATCH_SECONDS
        watched = {id for id, at in list(self._watched.items()) if at > since}
        if watched:
            watched &= {project.id for project in self._store.projects.all()}  # some may be deleted
        with self._store.read() as connection:
            waiting = awaiting_model(connection)
            if not waiting | watched:
                return []
            known = fit_states(connection, RELEASE)

            def is_due(project_id: int) -> bool:
                fit, latest = known.get(project_id), self.latest.last_id(connection, project_id)
                if not fit:
                    return latest > 0
                behind = fit.revised or latest > fit.batch
                return not fit.busy and (behind or project_id in waiting)

            return [id for id in sorted(waiting | watched) if is_due(id)]

    def _refit(self, claim: Claim) -> None:
        started = time.monotonic()
        try:
            error = self._await_child(claim, started)
        except (EOFError, ConnectionError):
            self._end_child()
            error = "The process that fits the model was ended, perhaps for lack of memory."
        except (Cancelled, Unavailable):
            self._end_child()
            raise
        # Resting leaves a small machine's cores to the workers' requests.
        rest = REST_AFTER_FAILURE if error else min((time.monotonic() - started) / 3, 30)
        with claim.releasing(self._store, rest, error) as connection:
            pool = Pool.of(connection, claim.project_id)
            if error and pool and pool.job.needs_model:
                pool.set(unjudged_since=0)  # as late as can be, so the job goes on without it
        if error:
            log.error("The model could not be fitted: %s", error)

    def _await_child(self, claim: Claim, started: float) -> str | None:
        child = self._child = self._child or Child(self._store)
        child.pipe.send(claim)
        renewed = started
        while not child.pipe.poll(0.1):
            if self._stopping.is_set() or time.monotonic() - started > LONGEST_FIT:
                self._end_child()
                return None if self._stopping.is_set() else "The fit took too long."
            if time.monotonic() - renewed > CLAIM_SECONDS / 3:
                claim.renew(self._store)
                renewed = time.monotonic()
        return child.pipe.recv()

    def _end_child(self) -> None:
        if self._child:
            self._child.end()
            self._child = None


class Child:
    def __init__(self, store: Store) -> None:
        context = multiprocessing.get_context("spawn")
        self.pipe, theirs = context.Pipe()
        self._process: Any = context.Process(target=_serve, args=(store.address, theirs))
        self._process.start()
        theirs.close()

    def end(self) -> None:
        self._process.kill()
        self._process.join()
        self.pipe.close()


def _serve(db: str, pipe: Pipe) -> None:
    """The child's life. It ends when the pipe closes, so it cannot outlive a killed collector."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
    if hasattr(os, "nice"):
        os.nice(NICENESS)
    from .fitter import Fitter

    with Store(db, create=False) as store, suppress(EOFError, ConnectionError):
        fitter = Fitter(store)
        while True:
            pipe.send(fitter.attempt(pipe.recv()))
