"""What the dashboard and the report say of a project is what happened."""

import re

from ..collector.helpers import only_sqlite
from .helpers import Worker, host_job, truth

pytestmark = only_sqlite


def test_the_workers_list_shows_who_was_sent_away(store, client, admin, refit):
    project = host_job(store, 5, exclude="manual")
    home, (ann, bob) = f"/admin/{project.key}", (Worker(client, project, n) for n in ("ann", "bob"))
    ann.answer(truth), bob.answer(truth)
    refit(project)

    def sent_away():
        return re.findall(r"(\w+)</bdi></a><br><small>sent away", admin.get(f"{home}/workers").text)

    admin.post(f"{home}/worker?worker=bob", data={"verdict": "exclude"})
    assert sent_away() == []  # he has yet to come back
    bob.answer(truth), bob.look()
    assert sent_away() == ["bob"]
    admin.post(f"{home}/worker?worker=bob", data={"verdict": "keep"})
    bob.look()
    assert sent_away() == []
