"""Ingest beside a plain Flask app, and ingest and export as the store grows.

    python benchmarks/speed/collector.py [--events 10000000] [--seconds 3] [--only ingest|growth]

Needs wrk and gunicorn. Every request holds 20 new events and is synced before its reply.
"""

import argparse
import json
import os
import random
import shutil
import socket
import sqlite3
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from statistics import median

import msgspec
from flask import Flask, request

from crowdtell.collector import Store
from crowdtell.schema import Batch
from crowdtell.server import running

CONNECTIONS = 64
ROUNDS = 3
EVENTS_A_REQUEST = 20
EVENTS_A_WORKER = 2_000
PEERS = ("--workers=1", "--workers=1 --threads=8", "--workers=2", "--workers=2 --threads=4")
WRK = """
local template, count, run = [==[%s]==], 0, "%s"
local head, middle, tail = template:match("(.*)PAGE(.*)WORKER(.*)")
request = function()
  count = count + 1
  local page = math.random(1e9) .. run .. count
  return wrk.format("POST", nil, nil, head .. page .. middle .. "w" .. math.random(5000) .. tail)
end
done = function(summary, latency)
  local e = summary.errors
  local failed = e.connect + e.read + e.write + e.status
  print(summary.requests - e.status, summary.duration, latency:percentile(99), failed)
end
"""


def body(key: str, page: str = "PAGE", worker: str = "WORKER", task: str = "task") -> str:
    """Two answers of ten events each."""
    events = []
    for name in (f"{task}-a", f"{task}-b"):
        answer = {"question": "label", "label": "yes"}
        events += [
            {"type": "show", "task": name, "chars": 140, "concealed": True},
            *[{"type": kind, "task": name} for kind in ("reveal", "conceal") * 3],
            {"type": "choose", "task": name, **answer},
            {"type": "activity", "task": name, "pointer_pixels": 420},
            {"type": "submit", "task": name, "answers": [{"kind": "single", **answer}]},
        ]
    numbered = [event | {"seq": i, "t": 412.5 * i} for i, event in enumerate(events)]
    header = {"id": page, "worker": worker, "origin": 1.75e12}
    batch = {"v": 1, "project": key, "page": header, "events": numbered}
    return json.dumps(batch, separators=(",", ":"))


def plain_app(db: str) -> Flask:
    """The peer: a row an event and a commit a request, on a kept connection, in WAL mode."""
    app, local = Flask(__name__), threading.local()

    @app.post("/events")
    def events() -> dict[str, bool]:
        if not hasattr(local, "db"):
            local.db = sqlite3.connect(db, timeout=30)
            local.db.execute("PRAGMA synchronous = FULL")
        batch = request.get_json(force=True)
        rows = [(batch["page"]["id"], e["seq"], json.dumps(e)) for e in batch["events"]]
        with local.db:
            local.db.executemany("INSERT OR IGNORE INTO events VALUES (?, ?, ?)", rows)
        return {"ok": True}

    return app


def empty_app() -> Flask:
    app = Flask(__name__)
    app.post("/events")(lambda: request.get_data()[:0])
    return app


async def empty_asgi(scope, receive, send) -> None:
    await receive()
    await send({"type": "http.response.start", "status": 200, "headers": []})
    await send({"type": "http.response.body", "body": b""})


@contextmanager
def peer(command: str) -> Iterator[str]:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    words = [sys.executable, "-m", *command.format(port=port).split()]
    with subprocess.Popen(words, cwd=Path(__file__).parent, stdout=subprocess.DEVNULL) as process:
        try:
            while process.poll() is None and not accepts(port):
                time.sleep(0.05)
            yield f"http://127.0.0.1:{port}"
        finally:
            process.terminate()


def plain_peers(stack: ExitStack, folder: Path) -> dict[str, str]:
    """Start the plain app on each setup of gunicorn. Returns their addresses."""
    urls = {}
    for number, options in enumerate(PEERS):
        db = folder / f"peer{number}.db"
        sqlite3.connect(db).executescript(
            "PRAGMA journal_mode = WAL;"
            "CREATE TABLE events (page, seq, event, PRIMARY KEY (page, seq))"
        )
        gunicorn = f"gunicorn --log-level=error --bind=127.0.0.1:{{port}} {options}"
        urls[f"gunicorn {options}"] = stack.enter_context(
            peer(f"{gunicorn} collector:plain_app('{db}')")
        )
    return urls


def accepts(port: int) -> bool:
    with socket.socket() as client:
        return client.connect_ex(("127.0.0.1", port)) == 0


def load(url: str, key: str, seconds: int) -> tuple[float, float]:
    """Acknowledged requests per second, and the 99th percentile of latency in milliseconds."""
    with tempfile.NamedTemporaryFile("w", suffix=".lua") as script:
        script.write(WRK % (body(key), os.urandom(4).hex()))
        script.flush()
        options = ["-t1", f"-c{CONNECTIONS}", f"-d{seconds}s", "--timeout=60s", "-s", script.name]
        output = subprocess.check_output(["wrk", *options, f"{url}/events"], text=True)
    requests, microseconds, latency, failed = map(float, output.splitlines()[-1].split())
    if failed:
        print(f"  ({failed:.0f} requests failed)")
    return requests / microseconds * 1e6, latency / 1000


def in_turns(urls: dict[str, str], key: str, seconds: int) -> dict[str, tuple[float, float]]:
    """Medians over rounds in which the servers take turns, after one to warm them up."""
    for url in urls.values():
        load(url, key, 1)
    rounds = [{name: load(url, key, seconds) for name, url in urls.items()} for _ in range(ROUNDS)]
    results = {}
    for name in urls:
        rate, latency = map(median, zip(*(turn[name] for turn in rounds), strict=True))
        print(f"  {name:44}{rate:8,.0f} requests/s, 99th percentile {latency:6.1f} ms")
        results[name] = rate, latency
    return results


def ingest(folder: Path, seconds: int) -> None:
    with Store(folder / "ours.db") as store:
        key = store.projects.create("load").key
    with ExitStack() as stack:
        ours = stack.enter_context(running(folder / "ours.db"))
        urls = {"crowdtell": ours.url} | plain_peers(stack, folder)
        granian = "granian --no-log --port={port}"
        urls["empty Flask route on granian"] = stack.enter_context(
            peer(f"{granian} --interface=wsgi --blocking-threads=1 --factory collector:empty_app")
        )
        urls["empty route on granian, no framework"] = stack.enter_context(
            peer(f"{granian} --interface=asginl collector:empty_asgi")
        )
        results = in_turns(urls, key, seconds)
    assert ours.process.returncode == 0
    best = max(rate for name, (rate, _) in results.items() if name.startswith("gunicorn"))
    print(f"ingest: {results['crowdtell'][0] / best:.1f} times the best peer (target: 3 or more)")


def fill(db: Path, start: int, stop: int) -> str:
    """Store events up to a count, with the workers interleaved as on a live job."""
    workers = range(start // EVENTS_A_WORKER, stop // EVENTS_A_WORKER)
    rng, decode = random.Random(start), msgspec.json.Decoder(Batch).decode
    with Store(db) as store:
        project = store.projects.named("load") if start else store.projects.create("load")
        for turn in range(EVENTS_A_WORKER // EVENTS_A_REQUEST):
            template = body(project.key, task=f"task{turn}")
            texts = (
                template.replace("PAGE", rng.randbytes(8).hex()).replace("WORKER", f"w{worker}")
                for worker in workers
            )
            store.add(project, map(decode, texts))
    return project.key


def export(db: Path, out: Path) -> tuple[float, float]:
    """Seconds, and peak memory in MB."""
    command = ["-m", "crowdtell", "export", "--project=load", f"--db={db}", f"--out={out}"]
    start = time.perf_counter()
    process = subprocess.Popen([sys.executable, *command], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0
    out.unlink()
    return time.perf_counter() - start, usage.ru_maxrss / 1024


def growth(folder: Path, events: int, seconds: int) -> None:
    small, large = folder / "small.db", folder / "large.db"
    key = fill(small, 0, events // 10)
    shutil.copy(small, large)
    fill(large, events // 10, events)
    os.sync()
    for suffix in ("csv", "jsonl"):
        (t1, m1), (t10, m10) = (export(db, folder / f"out.{suffix}") for db in (small, large))
        print(
            f"export to {suffix}: {t1:.1f} s in {m1:.0f} MB, then {t10:.1f} s in {m10:.0f} MB: "
            f"{t10 / t1:.1f} times the time for 10 times the events (target: linear)"
        )
    rates: dict[Path, list[float]] = {small: [], large: []}
    for _ in range(2 * ROUNDS - 1):
        for db, measured in rates.items():
            # On a copy, or the load itself would grow the small store to several times its size.
            copy = shutil.copy(db, folder / "copy.db")
            os.sync()
            with running(copy) as collector:
                measured.append(load(collector.url, key, min(seconds, 2))[0])
    before, after = map(median, rates.values())
    print(
        f"ingest from {events // 10:,} to {events:,} events: {before:,.0f}, then {after:,.0f} "
        f"requests/s: {1 - after / before:.0%} slower (target: under 20%)"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--events", type=int, default=10_000_000)
    parser.add_argument("--seconds", type=int, default=3, help="of load in each turn")
    parser.add_argument("--only", choices=["ingest", "growth"])
    options = parser.parse_args()
    # Not the system's temporary folder, which may be in memory, where a sync costs nothing.
    with tempfile.TemporaryDirectory(dir=Path.cwd(), prefix=".benchmark-") as folder:
        if options.only != "growth":
            ingest(Path(folder), options.seconds)
        if options.only != "ingest":
            growth(Path(folder), options.events, options.seconds)


if __name__ == "__main__":
    main()
