"""Check a job's settings, whether they come from a file or from the dashboard."""

import re
from difflib import get_close_matches
from typing import Any

import msgspec

from crowdtell.collector.hosted.job import Job
from crowdtell.estimators.phrases import some
from crowdtell.schema import InputError
from crowdtell.schema.kinds import SETTINGS

FILES = ("items", "practice")


def parse_job(settings: dict[str, Any]) -> Job:
    for name in ("retrain", "exclude"):
        if isinstance(settings.get(name), bool):
            settings[name] = "automatic" if settings[name] else "off"
    try:
        return msgspec.convert(settings, Job, strict=False)
    except msgspec.ValidationError as error:
        cause = str(error).replace("`$.", "`")
        if unknown := re.search(r"unknown field `(.*?)`", cause):
            known = (*Job.__struct_fields__, *SETTINGS, *FILES)
            near = get_close_matches(unknown[1], known, 1)
            cause = f"there is no setting `{unknown[1]}`" + "".join(f"; try `{n}`" for n in near)
        elif "`target_confidence`" in cause:
            cause = "`target_confidence` is a share between 0.5 and 1, such as 0.9"
        raise InputError(f"The job's settings are not valid: {cause}.") from error


def check_job(job: Job, tasks: int, practices: int) -> None:
    """Refuse settings that these items cannot serve."""
    if job.budget is not None and job.budget < tasks:
        raise InputError(
            f"The budget counts answers, and {job.budget:,} is less than one for each of the "
            f"{tasks:,} tasks."
        )
    if job.retrain != "off" and not (practices or job.instructions):
        raise InputError("To retrain workers, the job needs a practice round or instructions.")


def check_opinions(job: Job, opinions: list[str] | None) -> None:
    names = [question.name for question in job.questions]
    known = {"all", *map(str.casefold, names)}
    if unknown := [name for name in opinions or () if name.casefold() not in known]:
        raise InputError(f"The job has no question {some(unknown)}, only {some(names, 20)}.")
