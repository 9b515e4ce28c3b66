"""The Flask app's factory."""

from pathlib import Path

from flask import Flask
from werkzeug.middleware.proxy_fix import ProxyFix

from . import pages
from .full_store import Store
from .intake import Intake
from .intake.limits import DEFAULT_RATE, MAX_BODY_BYTES
from .web import admin, errors, monitoring, public
from .web import rate as rate_limit


def create_app(db: str | Path | Store, *, rate: int = DEFAULT_RATE) -> Flask:
    """Make the collector, for any WSGI server.

    db: a `Store`, a SQLite file's path or a PostgreSQL URL.
    rate: the most requests from one address, per second.

    Returns a Flask app. Every route under `/admin`, whoever registers it, needs the admin secret.

    >>> from crowdtell.collector import Store, create_app
    >>> with Store("crowdtell.db") as store:
    ...     create_app(store).test_client().get("/health").status_code
    200
    """
    store = db if isinstance(db, Store) else Store(db)
    app = Flask(__name__, static_folder=None, template_folder="web/templates")
    # One byte over, since Flask cuts a body of unstated length short where it should refuse it.
    app.config["MAX_CONTENT_LENGTH"] = MAX_BODY_BYTES + 1
    app.extensions["store"] = store
    app.extensions["intake"] = Intake(store, rate)
    for part in (rate_limit, public, pages, admin, monitoring, errors):
        app.register_blueprint(part.blueprint)
    # These headers shape only the links in the sender's own reply.
    proxied = ProxyFix(app.wsgi_app, x_for=0, x_proto=1, x_host=1, x_prefix=1)
    app.wsgi_app = proxied  # type: ignore[method-assign]
    return app
