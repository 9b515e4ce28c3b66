import time
from pathlib import Path

import pytest

from crowdtell.collector import create_app
from crowdtell.collector.oversight.claim import Claim
from crowdtell.dashboard import add_dashboard
from crowdtell.jobs.refit.fitter import Fitter
from crowdtell.jobs.refit.scheduler import Scheduler

from ..collector.conftest import cli, client, db, postgres, store  # noqa: F401


@pytest.fixture
def later(monkeypatch):
    """Move the clock on by so many seconds."""

    def move(seconds):
        now = time.time
        monkeypatch.setattr(time, "time", lambda: now() + seconds)

    return move


@pytest.fixture
def create(cli, store):  # noqa: F811
    """Host a job from the text of its files. Returns the project, or else what was refused."""

    def run(items, toml="", *options, fails=False):
        Path("items.csv").write_text(items, encoding="utf-8")
        Path("job.toml").write_text(f'items = "items.csv"\n{toml}', encoding="utf-8")
        printed = cli("project", "create", "job", "--config", "job.toml", *options, fails=fails)
        return printed if fails else store.projects.named("job")

    return run


@pytest.fixture
def refit(store):  # noqa: F811
    """Fit a project now, in this process, as the collector's child would."""
    fitter = Fitter(store)

    def run(project):
        claim = Claim.take(store, project.id)
        assert fitter.attempt(claim) is None
        with claim.releasing(store, rest=0, error=None):
            pass

    return run


@pytest.fixture
def admin(store):  # noqa: F811
    """A client of the dashboard that sends the admin secret. Nothing refits by itself."""
    app = create_app(store)
    add_dashboard(app, Scheduler(store))
    browser = app.test_client()
    browser.environ_base["HTTP_AUTHORIZATION"] = f"Bearer {store.credentials.first_secret()}"
    return browser
