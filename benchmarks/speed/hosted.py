"""Ingest of a hosted job's answers, beside a plain Flask app that commits each request.

    python benchmarks/speed/hosted.py [--workers 2000]

Needs wrk and gunicorn. In each round every worker is first given a task, which is not timed. Then
each sends the one request that the task page sends, to every server in turn. The plain app only
stores the events. crowdtell also checks the answer, closes its assignment and credits the worker.
"""

import argparse
import json
import os
import subprocess
import tempfile
import time
from collections import defaultdict
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from statistics import median

from collector import CONNECTIONS, plain_peers
from crowdtell.collector import Project, Store
from crowdtell.collector.hosted.job import Job
from crowdtell.collector.hosted.participant import visiting
from crowdtell.collector.hosted.pool import Pool
from crowdtell.collector.hosted.setup import Item, host
from crowdtell.collector.hosted.steps import next_step
from crowdtell.schema.kinds import Single
from crowdtell.server import running

ROUNDS = 4  # of which the first warms the servers up
# The connections that are left with nothing new to send repeat the last request.
WRK = """
local bodies, sent, answered = {}, 0, 0
for line in io.lines("%s") do bodies[#bodies + 1] = line end
request = function()
  sent = sent + 1
  return wrk.format("POST", nil, nil, bodies[math.min(math.max(sent - 1, 1), #bodies)])
end
response = function(status)
  answered = answered + 1
  if status ~= 200 or answered == #bodies + %d then os.exit(status - 200) end
end
"""


def host_job(store: Store, tasks: int) -> Project:
    items = [Item(f"task-{number}", "Some text to label.") for number in range(tasks)]
    job = Job(questions=[Single(labels=["yes", "no"])])
    return store.projects.create("job", partial(host, job=job, given=items))


def answer(key: str, worker: str, task: str) -> str:
    given, now = {"question": "label", "label": "yes"}, round(time.time() * 1000)
    events = [
        {"type": "show", "chars": 140, "concealed": True},
        {"type": "reveal"},
        {"type": "conceal"},
        {"type": "choose", **given},
        {"type": "activity", "pointer_pixels": 420},
        {"type": "submit", "answers": [{"kind": "single", **given}], "input_mode": "mouse"},
    ]
    numbered = [event | {"seq": i, "t": 900 * i, "task": task} for i, event in enumerate(events)]
    page = {"id": os.urandom(8).hex(), "worker": worker, "origin": now - 5000, "variant": "hold"}
    page |= {"browser": worker, "hosted": True}
    return json.dumps({"sent": now, "v": 1, "project": key, "page": page, "events": numbered})


def assign_and_answer(store: Store, project: Project, workers: int) -> list[str]:
    bodies = []
    with store.write() as connection:
        pool = Pool.of(connection, project.id)
        for worker in (f"worker-{number}" for number in range(workers)):
            with visiting(connection, project, worker) as person:
                bodies.append(answer(project.key, worker, next_step(pool, person).item.task))
    return bodies


def send(url: str, bodies: list[str], folder: Path) -> float:
    """Requests a second."""
    (folder / "bodies").write_text("\n".join(bodies))
    (folder / "send.lua").write_text(WRK % (folder / "bodies", CONNECTIONS))
    options = ["-t1", f"-c{CONNECTIONS}", "-d100s", "--timeout=60s", "-s", folder / "send.lua"]
    start = time.perf_counter()
    subprocess.run(["wrk", *options, f"{url}/events"], check=True, stdout=subprocess.DEVNULL)
    return len(bodies) / (time.perf_counter() - start)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--workers", type=int, default=2000)
    workers, rates = parser.parse_args().workers, defaultdict(list)
    with ExitStack() as stack:
        # Not the system's temporary folder, which may be in memory, where a sync costs nothing.
        temporary = tempfile.TemporaryDirectory(dir=Path.cwd(), prefix=".benchmark-")
        folder = Path(stack.enter_context(temporary))
        store = stack.enter_context(Store(folder / "ours.db"))
        project = host_job(store, tasks=workers * ROUNDS)
        urls = {"crowdtell": stack.enter_context(running(store.address)).url}
        urls |= plain_peers(stack, folder)
        for _ in range(ROUNDS):
            bodies = assign_and_answer(store, project, workers)
            for name, url in urls.items():
                rates[name].append(send(url, bodies, folder))
        with store.read() as connection:
            pool = Pool.of(connection, project.id)
    assert (pool.spent, pool.held, pool.looks_needed) == (workers * ROUNDS, 0, True)
    medians = {name: median(measured[1:]) for name, measured in rates.items()}
    for name, rate in medians.items():
        print(f"  {name:44}{rate:8,.0f} answers/s")
    ratio = medians.pop("crowdtell") / max(medians.values())
    print(f"hosted ingest: {ratio:.1f} times the best peer (target: 3 or more)")


if __name__ == "__main__":
    main()
