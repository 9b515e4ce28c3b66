"""The requester's pages, under `/admin`. They show the latest refit, and never run a model."""

from flask import Flask

from crowdtell.jobs.refit.scheduler import Scheduler

from . import audit, controls, downloads, overview, workers  # noqa: F401  (they add the routes)
from .page import blueprint


def add_dashboard(app: Flask, scheduler: Scheduler) -> None:
    app.extensions["refit"] = scheduler
    app.register_blueprint(blueprint)
