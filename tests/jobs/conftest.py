import time

import pytest

from ..collector.conftest import cli, client, db, postgres, store  # noqa: F401


@pytest.fixture
def later(monkeypatch):
    """Move the clock on by so many seconds."""

    def move(seconds):
        now = time.time
        monkeypatch.setattr(time, "time", lambda: now() + seconds)

    return move
