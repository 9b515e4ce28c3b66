"""The next task and the dashboard while a refit runs, with ten times as many answers stored.

    python benchmarks/speed/jobs.py [--answers 1000000]

Each size gets a real collector on SQLite, with an adaptive job and a simulated crowd. Only requests
made while a refit holds its claim are timed, by the wall clock, so run it on a quiet machine.
"""

import argparse
import re
import time
from collections import defaultdict
from contextlib import closing
from functools import partial
from http.client import HTTPConnection
from pathlib import Path
from statistics import median, quantiles
from tempfile import TemporaryDirectory
from urllib.parse import urlencode, urlsplit
from urllib.request import Request, urlopen

from sqlalchemy import select

from crowdtell.collector import Store
from crowdtell.collector.hosted.job import Job
from crowdtell.collector.hosted.setup import Item, host
from crowdtell.collector.oversight.tables import fits
from crowdtell.schema.kinds import Single
from crowdtell.server import running
from crowdtell.simulator import simulate

SAMPLES = 300
REFITS = 2  # whole ones, at least, so that their writing is among what is timed


def measure(answers: int, db: Path) -> dict[str, list[float]]:
    crowd = simulate(tasks=answers // 4, workers=answers // 100, answers_per_task=4)
    items = [Item(task, text) for task, text in crowd.tasks["text"].items()]
    items += [Item(f"new-{number}", "Not yet answered.") for number in range(answers // 20)]
    job = Job(questions=[Single(labels=list(crowd.scenario.labels))], target_confidence=0.95)
    workers = list(crowd.answers["worker"].unique()[:100])
    times, refits = defaultdict(list), set()
    with Store(db) as store:
        project = store.projects.create("job", partial(host, job=job, given=items))
        store.add(project, crowd.batches())

        def fit():
            with store.read() as connection:
                return connection.execute(select(fits.c.claim, fits.c.fitted_at)).first()

        with running(db) as collector:

            def timed(name: str, path: str) -> str:
                headers = {"Authorization": f"Bearer {collector.admin_secret}"}
                request = Request(collector.url + path, headers=headers)
                during, start = fit().claim, time.perf_counter()
                page = urlopen(request).read().decode()
                if during:
                    times[name].append(time.perf_counter() - start)
                return page

            while not (fit() and fit().fitted_at):
                time.sleep(0.5)
            while len(times["dashboard"]) < SAMPLES or len(refits) <= REFITS:
                workers.append(workers.pop(0))
                link = f"/work/{project.key}?worker={workers[0]}"
                task = re.search('data-ct-task="(.*?)"', timed("next task", link))[1]
                # The redirect is not followed, so that the next visit has to assign a task.
                answer = urlencode({"ct_task": task, "label": job.questions[0].labels[0]})
                post(collector.url, link, answer)
                timed("dashboard", f"/admin/{project.key}/")
                timed("list of workers", f"/admin/{project.key}/workers?page=3")
                refits.add(fit().fitted_at)
                time.sleep(0.05)
    return times


def post(url: str, path: str, form: str) -> None:
    with closing(HTTPConnection(urlsplit(url).netloc)) as connection:
        connection.request(
            "POST", path, form, {"Content-Type": "application/x-www-form-urlencoded"}
        )
        assert connection.getresponse().status == 303


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--answers", type=int, default=1_000_000)
    large = parser.parse_args().answers
    with TemporaryDirectory() as folder:
        few, many = (measure(size, Path(folder, f"{size}.db")) for size in (large // 10, large))
    print(f"Milliseconds with {large // 10:,} and {large:,} answers (target: a ratio of 2 or less)")
    for name in many:
        for title, of in (
            ("median", median),
            ("95th percentile", lambda x: quantiles(x, n=20)[-1]),
        ):
            a, b = of(few[name]) * 1000, of(many[name]) * 1000
            print(f"{name + ', ' + title:34}{a:7.1f}{b:7.1f}   ratio {b / a:.2f}")


if __name__ == "__main__":
    main()
