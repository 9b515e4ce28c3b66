"""The collector as `crowdtell serve` runs it, and a way to run one for a while."""

import re
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from flask import Flask

    from crowdtell.collector import Store


@contextmanager
def full_app(store: "Store", **options: Any) -> Iterator["Flask"]:
    """The collector with its dashboard, refitting in the background until the block ends."""
    from crowdtell.collector import create_app
    from crowdtell.dashboard import add_dashboard
    from crowdtell.jobs.refit.scheduler import Scheduler

    app = create_app(store, **options)
    with Scheduler(store) as scheduler:
        add_dashboard(app, scheduler)
        yield app


@dataclass(frozen=True)
class Collector:
    url: str
    admin_secret: str | None  # known only at a database's first start
    process: subprocess.Popen[str]


@contextmanager
def running(db: str | Path, *options: str, port: int = 0, **popen: Any) -> Iterator[Collector]:
    """Run `crowdtell serve` as a child process until the block ends. Port 0 takes a free one."""
    serve = [sys.executable, "-m", "crowdtell", "serve", f"--db={db}", f"--port={port}", *options]
    with subprocess.Popen(
        serve, stdout=subprocess.PIPE, encoding="utf-8", errors="replace", **popen
    ) as process:
        try:
            secret = None
            for line in process.stdout or ():
                if found := re.match(r"Admin secret: (\w+)", line):
                    secret = found[1]
                elif found := re.match(r"Listening on (\S+)", line):
                    yield Collector(found[1], secret, process)
                    break
            else:
                raise ChildProcessError("The collector stopped before it was ready.")
        finally:
            process.terminate()
