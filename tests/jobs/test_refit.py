import multiprocessing

from sqlalchemy import select

from crowdtell.collector.oversight.claim import CLAIM_SECONDS, Claim
from crowdtell.collector.oversight.tables import estimates, fits
from crowdtell.collector.store.erase import delete_project
from crowdtell.estimators import update
from crowdtell.jobs.refit import fitter
from crowdtell.jobs.refit.scheduler import Scheduler

from ..collector.helpers import add, answer, batch, only_sqlite
from .helpers import Worker, host_job, pool_of, wait_for


def rows(store, table):
    with store.read() as connection:
        return connection.execute(select(table)).all()


def test_one_collector_fits_at_a_time_and_a_dead_ones_claim_lapses(store, client, later):
    project = host_job(store)
    Worker(client, project, "ann").answer()
    first = Claim.take(store, project.id)
    assert Claim.take(store, project.id) is None
    later(CLAIM_SECONDS + 1)
    second = Claim.take(store, project.id)
    fitter.Fitter(store).attempt(first)
    assert not rows(store, estimates)
    fitter.Fitter(store).attempt(second)
    assert [row.worker for row in rows(store, estimates)] == ["ann"]


@only_sqlite
def test_a_worker_erased_during_a_fit_is_not_written_back(store, client, refit, monkeypatch):
    project = host_job(store)
    for name in ("ann-4711", "bob"):
        Worker(client, project, name).answer_all()
    worker, analyze = fitter.Fitter(store), fitter.fit_project

    def erase_then_analyze(*given):
        store.erase("ann-4711", [project])
        return analyze(*given)

    with monkeypatch.context() as patch:
        patch.setattr(fitter, "fit_project", erase_then_analyze)
        worker.attempt(Claim.take(store, project.id))
    worker.attempt(Claim.take(store, project.id))
    assert [row.worker for row in rows(store, estimates)] == ["bob"]
    store.close()
    assert not any(b"ann-4711" in file.read_bytes() for file in store.path.parent.iterdir())


@only_sqlite
def test_a_refit_takes_in_only_what_is_new_and_misses_nothing(store, refit):
    project = store.projects.create("own page")
    add(store, project, batch(project, worker="ann"), batch(project, worker="bob"))
    refit(project)
    add(store, project, batch(project, answer("t2", seq=4, t=4000), worker="ann"))
    refit(project)
    counts = {row.worker: row.details["answers"] for row in rows(store, estimates)}
    assert counts == {"ann": 2, "bob": 1}


@only_sqlite
def test_a_job_goes_on_when_the_fitting_process_dies_and_recovers(store, client, later):
    project = host_job(store, 12, target_confidence=0.9, answers_per_task=3)
    a, b, c = (Worker(client, project, name) for name in "abc")
    a.answer_all()
    with Scheduler(store):
        (child,) = wait_for(multiprocessing.active_children)
        child.kill()
        wait_for(lambda: rows(store, fits)[0].error)
        assert pool_of(store, project).lagging
        assert [len(b.answer_all()), len(c.answer_all())] == [12, 12]
        later(60)
        wait_for(lambda: pool_of(store, project).complete and not rows(store, fits)[0].error)
    assert not multiprocessing.active_children()


@only_sqlite
def test_a_deleted_project_is_not_fitted(store, client, caplog):
    gone, kept = host_job(store, name="gone"), host_job(store, name="kept")
    for project in (gone, kept):
        Worker(client, project, "ann").answer()
    claim = Claim.take(store, gone.id)
    scheduler = Scheduler(store)
    with store.read() as connection:
        assert scheduler.latest.last_id(connection, gone.id)  # as the dashboard asks
    delete_project(store, gone)
    assert fitter.Fitter(store).attempt(claim) is None
    for project in (gone, kept):
        scheduler.watch(project.id)
    with scheduler:
        wait_for(lambda: rows(store, estimates) or caplog.text)
    assert not caplog.text


@only_sqlite
def test_a_large_job_is_updated_between_whole_fits(store, client, refit, later, monkeypatch):
    monkeypatch.setattr(update, "SAMPLED_ANSWERS", 5)
    monkeypatch.setattr(update, "LARGEST_PART", 10)  # so that this job counts as large
    project = host_job(store, 12, target_confidence=0.999, max_answers=3)
    for name in ("ann", "bob"):
        Worker(client, project, name).answer_all()
        later(60)
        refit(project)
    later(fitter.UPDATE_SECONDS + 1)
    refit(project)
    (whole,) = rows(store, fits)

    assert len(Worker(client, project, "cat").answer_all()) == 12
    assert not pool_of(store, project).complete
    refit(project)
    assert pool_of(store, project).complete
    assert {row.worker: row.turn for row in rows(store, estimates)}["cat"] == 2
    assert rows(store, fits)[0].fitted_batch == whole.fitted_batch

    later(fitter.UPDATE_SECONDS + 1)
    refit(project)
    assert rows(store, fits)[0].overview["headline"]["answers"] == 36
