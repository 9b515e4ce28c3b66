"""What a long run is doing, on standard error. A short run says nothing."""

import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

import click

QUIET_SECONDS = 2.0


class Progress:
    def __init__(self, steps: int) -> None:
        self.steps, self.done, self.start = steps, 0, time.monotonic()

    def tell(self, doing: str) -> None:
        """Name the part of a step that now runs."""
        self.doing = doing

    @contextmanager
    def step(self, doing: str) -> Iterator[None]:
        self.done += 1
        self.tell(doing)
        finished = threading.Event()
        ticker = threading.Thread(target=self._tick, args=(finished,), daemon=True)
        ticker.start()
        try:
            yield
        finally:
            finished.set()
            ticker.join()

    def _tick(self, finished: threading.Event) -> None:
        terminal, line = sys.stderr.isatty(), ""
        pause = max(0.2, self.start + QUIET_SECONDS - time.monotonic())
        while not finished.wait(pause):
            line = (
                f"[{self.done}/{self.steps}] {self.doing} ... {time.monotonic() - self.start:.0f} s"
            )
            click.echo(f"\r{line}\x1b[K" if terminal else line, nl=not terminal, err=True)
            pause = 0.5 if terminal else 15
        if terminal and line:
            click.echo(f"\r{' ' * len(line)}\r", nl=False, err=True)
