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
TAKES = {
    "target_confidence": "a share between 0.5 and 1, such as 0.9",
    "retrain": "off, manual or automatic",
    "exclude": "off, manual or automatic",
}
WORDS = {
    "`int`": "a whole number",
    "`float`": "a number",
    "`bool`": "true or false",
    "`str`": "text",
    "`array`": "a list",
    "`object`": "a table",
}


def parse_job(settings: dict[str, Any]) -> Job:
    for name in ("retrain", "exclude"):
        if isinstance(settings.get(name), bool):
            settings[name] = "automatic" if settings[name] else "off"
    try:
        return msgspec.convert(settings, Job, strict=False)
    except msgspec.ValidationError as error:
        raise InputError(f"The job's settings are not valid: {_cause(str(error))}.") from error


def _cause(message: str) -> str:
    """A message of msgspec's, in a requester's words."""
    if unknown := re.search(r"unknown field `(.*?)`", message):
        near = get_close_matches(unknown[1], (*Job.__struct_fields__, *SETTINGS, *FILES), 1)
        return f"there is no setting `{unknown[1]}`" + "".join(f"; try `{n}`" for n in near)
    fault = re.fullmatch(r"(.*) - at `\$.*\.(\w+)(\[\d+\])?`", message, re.DOTALL)
    if not fault:
        return message
    wanted, name = fault[1], fault[2]
    if name in TAKES:
        return f"`{name}` is {TAKES[name]}"
    wanted = re.sub(r", got `.*`| \| null", "", wanted).replace("Expected", "must be")
    for code, words in WORDS.items():
        wanted = wanted.replace(code, words)
    return f"`{name}` {wanted}"


def check_job(job: Job, tasks: int, practices: int) -> None:
    """Refuse settings that these items cannot serve."""
    if job.limit and job.limit < (job.listed or tasks) and not job.leaves_to_machines:
        name = "budget" if job.limit == job.budget else "cap"
        raise InputError(
            f"`{name}` counts answers, and {job.limit:,} is less than one for each of the "
            f"{job.listed or tasks:,} {'items' if job.listed else 'tasks'}."
        )
    if job.retrain != "off" and not (practices or job.instructions):
        raise InputError("To retrain workers, the job needs a practice round or instructions.")


def check_opinions(job: Job, opinions: list[str] | None) -> None:
    names = [question.name for question in job.questions]
    known = {"all", *map(str.casefold, names)}
    if unknown := [name for name in opinions or () if name.casefold() not in known]:
        raise InputError(f"The job has no question {some(unknown)}, only {some(names, 20)}.")
