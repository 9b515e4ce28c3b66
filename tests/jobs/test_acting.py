import pytest

from crowdtell.collector.oversight.estimates import Estimate, save_estimates

from .helpers import Worker, host_job


@pytest.mark.parametrize("settled", [False, True])
def test_a_worker_is_sent_away_only_on_a_settled_verdict(store, client, settled):
    project = host_job(store, 40, exclude="automatic")
    worker = Worker(client, project, "w")
    for _ in range(20):
        worker.answer()
    details = {"reason": "Guessed.", "settled": settled}
    with store.write() as connection:
        save_estimates(connection, project.id, [Estimate("w", 0, "exclude", details)])
    worker.answer()
    assert bool(worker.task) != settled
