"""A job as a requester writes it down: `job.toml`, or options on the command line."""

import tomllib
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from crowdtell.collector.hosted.job import Job
from crowdtell.collector.hosted.setup import Item
from crowdtell.estimators.kinds.base import REVIEW_BELOW
from crowdtell.estimators.phrases import some
from crowdtell.schema import InputError
from crowdtell.schema.kinds import DEFAULT_KIND, SETTINGS, normalize_question

from .items import LAYOUT, Layout, read_items, require_distinct
from .settings import FILES, check_job, parse_job

ONE_QUESTION = [name for name in SETTINGS if name != "name"]


def define_job(
    config: Path | None, tell: Callable[[str], object] = lambda _: None, **options: Any
) -> tuple[Job, list[Item]]:
    """Options that are not None replace the file's settings. `tell` hears how items were read."""
    settings = _read_toml(config) if config else {}
    settings |= {name: value for name, value in options.items() if value is not None}
    files = {name: settings.pop(name) for name in FILES if name in settings}
    layout = Layout(**{name: str(settings.pop(name)) for name in LAYOUT if name in settings})
    if "items" not in files:
        raise InputError("A hosted job needs a file of items: --items, or `items` in job.toml.")
    if alone := {name: settings.pop(name) for name in ONE_QUESTION if name in settings}:
        if "questions" in settings:
            raise InputError(f"With [[questions]], {some(alone)} belong inside each question.")
        settings["questions"] = [alone]
    questions = settings.get("questions")
    if not (isinstance(questions, list) and questions):
        questions = [{}]  # so that the default kind says what it needs
    settings["questions"] = [normalize_question(q) if isinstance(q, dict) else q for q in questions]

    for name in ("listed", "machines"):  # the items decide these
        if name in settings:
            raise InputError(f"The job's settings are not valid: there is no setting `{name}`.")
    job = parse_job(settings)
    for written, question in zip(questions, job.questions, strict=True):
        if question.kind != DEFAULT_KIND and written.keys().isdisjoint(["kind", "range"]):
            tell(
                f"Took {some(question.options, 12)} for a {question.kind}. If these are classes "
                f"with no order, give --kind {DEFAULT_KIND}, or set `kind` in job.toml."
            )
    items, columns = read_items(files["items"], job, layout, tell)
    job = replace(job, columns=columns)
    if any(item.machines for item in items):
        job = replace(job, machines=True)
        if not (job.adaptive or "answers_per_task" in settings):
            most = settings.get("max_answers", job.answers_per_task)
            job = replace(job, target_confidence=REVIEW_BELOW, max_answers=int(most))
    if items[0].role == "listed":
        if len(items) < 2:
            raise InputError("Pairs need a list of at least two items.")
        own = {"columns": columns, "listed": len(items)}
        job = parse_job({"answers_per_task": 1} | settings | own)
    elif "comparisons_per_item" in settings:
        raise InputError("`comparisons_per_item` is for --kind pair with a list of single items.")
    if "practice" in files:
        layout = Layout(encoding=layout.encoding)
        items += read_items(files["practice"], job, layout, tell, practice=True)[0]
    roles = Counter(item.role for item in items)
    require_distinct(items)
    if not (roles["task"] or job.listed):
        raise InputError("Every item has a gold answer, so there is nothing left to label.")
    check_job(job, roles["task"], roles["practice"])
    return job, items


def _read_toml(path: Path) -> dict[str, Any]:
    try:
        settings = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except (tomllib.TOMLDecodeError, UnicodeDecodeError, RecursionError) as error:
        raise InputError(f"{path} is not TOML in UTF-8: {error}") from error
    return settings | {
        name: path.parent / str(settings[name]) for name in FILES if name in settings
    }
