"""The CPU time of a hosted job's task page for each kind of question, and of the dashboard's pages.

    python benchmarks/speed/pages.py [--items 20000]

Each is measured in this process, on SQLite, beside an empty Flask route.
"""

import argparse
import re
import time
from collections import defaultdict
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any

from flask.testing import FlaskClient

from crowdtell.collector import Store, create_app
from crowdtell.collector.hosted.job import Job
from crowdtell.collector.hosted.setup import Item, host
from crowdtell.collector.oversight.claim import Claim
from crowdtell.dashboard import add_dashboard
from crowdtell.jobs.refit.fitter import Fitter
from crowdtell.jobs.refit.scheduler import Scheduler
from crowdtell.schema.kinds import Multi, Pair, Rating, Single, Text
from crowdtell.simulator import simulate

WORKERS, TASKS_EACH, SAMPLES = 20, 10, 30


def milliseconds(request: Any, *arguments: Any, **options: Any) -> tuple[float, str]:
    start = time.process_time()
    reply = request(*arguments, **options)
    assert reply.status_code in (200, 303), reply.text
    return (time.process_time() - start) * 1000, reply.text


def jobs(count: int) -> dict[str, tuple[Job, list[Item], str]]:
    """Each with its items and an answer."""
    texts = [Item(f"t{number}", "Some text to label.") for number in range(count)]
    pairs = [Item(text.task, sides=(Item("a", "One."), Item("b", "Two."))) for text in texts]
    listed = [Item(text.task, text.text, role="listed") for text in texts[: count // 10]]
    single = [Single(labels=["yes", "no"])]
    return {
        "single": (Job(questions=single), texts, "yes"),
        "single, adaptive": (Job(questions=single, target_confidence=0.9), texts, "yes"),
        "single, 10 tasks a worker": (Job(questions=single, tasks_per_worker=10), texts, "yes"),
        "multi": (Job(questions=[Multi(labels=list("abcdefgh"))]), texts, "a"),
        "rating": (Job(questions=[Rating(labels=list("12345"))]), texts, "4"),
        "text": (Job(questions=[Text()]), texts, "Some words."),
        "given pairs": (Job(questions=[Pair()]), pairs, "left"),
        "pairs from a list": (
            Job(questions=[Pair()], listed=len(listed), answers_per_task=1),
            listed,
            "left",
        ),
    }


def task_pages(store: Store, client: FlaskClient, count: int) -> None:
    print(f"{'':28}{'first task':>12}{'next task':>12}{'form':>12}")
    for name, (job, items, label) in jobs(count).items():
        project = store.projects.create(name, partial(host, job=job, given=items))
        times = defaultdict(list)
        for turn in range(TASKS_EACH):
            for worker in range(WORKERS):
                link = f"/work/{project.key}?worker=w{worker}"
                spent, page = milliseconds(client.get, link)
                times["next" if turn else "first"].append(spent)
                form = {"ct_task": re.search('data-ct-task="(.*?)"', page)[1], "label": label}
                times["form"].append(milliseconds(client.post, link, data=form)[0])
        cells = (f"{median(times[step]):9.1f} ms" for step in ("first", "next", "form"))
        print(f"{name:28}{''.join(cells)}")


def dashboard(store: Store, client: FlaskClient, count: int) -> None:
    crowd = simulate(tasks=count, workers=count // 20, answers_per_task=5)
    items = [Item(task, text) for task, text in crowd.tasks["text"].items()]
    job = Job(questions=[Single(labels=list(crowd.scenario.labels))])
    project = store.projects.create("watched", partial(host, job=job, given=items))
    store.add(project, crowd.batches())
    assert Fitter(store).attempt(Claim.take(store, project.id)) is None
    worker = crowd.answers["worker"].value_counts().index[0]
    own = crowd.answers.loc[crowd.answers["worker"] == worker, "task"]
    pages = {name: name for name in ("workers", "audit", "settings", "log")} | {
        "overview": "",
        f"a worker with {len(own):,} answers": f"worker?worker={worker}",
        "one of those answers": f"answer?worker={worker}&task={own.iloc[0]}",
    }
    headers = {"Authorization": f"Bearer {store.credentials.first_secret()}"}
    print(f"The dashboard of {len(crowd.answers):,} answers:")
    for name, path in pages.items():
        get = partial(client.get, f"/admin/{project.key}/{path}", headers=headers)
        print(f"{name:28}{median(milliseconds(get)[0] for _ in range(SAMPLES)):9.1f} ms")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--items", type=int, default=20_000)
    count = parser.parse_args().items
    with TemporaryDirectory() as folder, Store(Path(folder, "store.db")) as store:
        app = create_app(store)
        add_dashboard(app, Scheduler(store))
        app.get("/empty")(lambda: "")
        client = app.test_client()
        empty = median(milliseconds(client.get, "/empty")[0] for _ in range(SAMPLES))
        print(f"{'an empty route':28}{empty:9.1f} ms")
        task_pages(store, client, count)
        dashboard(store, client, count)


if __name__ == "__main__":
    main()
