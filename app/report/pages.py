"""The report's templates. Nothing here needs a data library, so a web process can use them."""

import base64
import hashlib
import math
from importlib.resources import files
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from crowdtell.estimators.phrases import count

MOST_BYTES = 4_500_000  # so that any mail server takes it


def percent(share: float | None) -> str:
    """Rounded, but never to a certainty that is not there."""
    if share is None:
        return "–"
    return ">99%" if 0.995 <= share < 1 else "<1%" if 0 < share <= 0.005 else f"{share:.0%}"


def estimate(chance: float | None) -> str:
    """A model's probability, which is never quite one."""
    return percent(chance and min(chance, 0.999))


def number(value: float | None) -> str:
    if value is None:
        return "–"
    return f"{value:,.0f}" if abs(value) >= 10 else f"{round(value, 1 + (abs(value) < 1)):g}"


def amount(value: float, like: float | None = None) -> str:
    """To two significant digits, or to as many places as those of the number that it is `like`."""
    size = abs(value if like is None else like)
    places = min(max(1 - math.floor(math.log10(size)), 0), 8) if size else 1
    return f"{value:z,.{places}f}".replace("-", "−")


def asset(name: str) -> str:
    """The text of `report.css` or `report.js`."""
    return (files(__package__) / "templates" / name).read_text("utf-8")


def make_environment() -> Environment:
    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(FILTERS)
    return environment


FILTERS: dict[str, Any] = {
    "percent": percent,
    "estimate": estimate,
    "number": number,
    "amount": amount,
    "counted": count,
}


def render_report(view: dict[str, Any], title: str) -> str:
    """One page that needs no other file and no network, from `view.describe`."""
    script = asset("report.js")
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    template = make_environment().get_template("report.html")
    assets = {"style": asset("report.css"), "script": script, "digest": digest}
    workers = view["workers"]
    while True:
        page = template.render(view | assets, title=title, workers=workers)
        if len(page.encode()) <= MOST_BYTES or not workers:
            return page
        workers = workers[: len(workers) * 3 // 4]
