"""Argilla's records, nested or flat. Suggestions are a machine's answers, which everyone saw."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from crowdtell.schema import InputError

from ...phrases import some
from ..cells import text_column, text_table
from ..layouts.fields import asked, stack, submissions
from ..nested import expecting, parse, parse_all
from ..options import ROW
from ..source import Source

USERS, SUGGESTION = ".responses.users", ".suggestion"
UNNAMED = "suggestions"  # a machine with no agent's name

Response = tuple[int, str, str, Any]  # a record's position, the user, the question, the value


def recognizes(source: Source) -> bool:
    flat = any(name.endswith((USERS, f"{SUGGESTION}.agent")) for name in source.table.columns)
    return flat or (source.has("fields", "responses") and not source.options.listed("worker"))


def read(source: Source) -> pd.DataFrame:
    forms: dict[tuple[int, str], dict[str, Any]] = {}
    source.named(ROW)
    with expecting("a record"):
        suggestions = [each for each in _suggestions(source) if each[3] not in (None, "")]
        responses = list(_nested(source) if source.has("fields") else _flat(source))
        for at, user, question, value in [*responses, *suggestions]:
            forms.setdefault((at, user), {})[question] = value
        shown = text_table(parse_all(source.cells("fields"), {}), source.table.index)
    values: dict[str, list] = {}
    for *_, question, value in responses or suggestions:
        values.setdefault(question, []).append(value)
    kinds = {question: _kind(given) for question, given in values.items()}
    if others := [question for question, kind in kinds.items() if kind is None]:
        source.notes.append(f"Left out {some(others)}: spans and rankings are not compared.")
    if len(others) == len(kinds):
        raise InputError("this Argilla export has no submitted choices or ratings")
    records = source.table.assign(**shown.drop(columns=source.table.columns, errors="ignore"))
    source.table = records.take([at for at, _ in forms]).reset_index(drop=True)
    source.table["user_id"] = text_column(user for _, user in forms)
    rows = submissions(source, source.find("id") or ROW, "user_id")
    fields = asked(
        source, text_table(list(forms.values()))[[x for x in kinds if x not in others]], rows
    )
    agents = {agent for _, agent, *_ in suggestions}
    answers = stack(
        rows.assign(machine=[user in agents for _, user in forms]), fields, keep_empty=False
    )
    machine = answers.pop("machine")
    if machine.any():
        seen = machine.groupby([answers["task"], answers["question"]]).transform("any")
        answers = answers.assign(machine=machine.where(machine), suggested=seen & ~machine)
    source.layout = "Argilla records"
    return answers.assign(kind=answers["question"].map(kinds))


def _nested(source: Source) -> Iterator[Response]:
    for at, cell in enumerate(source.cells("responses").tolist()):
        for question, responses in parse(cell, {}).items():
            for each in responses or ():
                if _submitted(source, each.get("status")):
                    yield at, each["user_id"], question, each["value"]


def _flat(source: Source) -> Iterator[Response]:
    for question in (x.removesuffix(USERS) for x in source.table.columns if x.endswith(USERS)):
        columns = (source.cells(f"{question}.responses{x}") for x in ("", ".users", ".status"))
        for at, cells in enumerate(zip(*columns, strict=True)):
            values, users, states = (parse(cell) or [] for cell in cells)
            for value, user, status in zip(
                values, users, states or [None] * len(users), strict=True
            ):
                if _submitted(source, status):
                    yield at, user, question, value


def _suggestions(source: Source) -> Iterator[Response]:
    for at, cell in enumerate(source.cells("suggestions").tolist()):
        for question, each in (parse(cell, {}) or {}).items():
            if each:
                yield at, each.get("agent") or UNNAMED, question, each.get("value")
    for name in (x for x in source.table.columns if x.endswith(SUGGESTION)):
        cells, agents = source.cells(name), source.cells(f"{name}.agent")
        for at, (cell, agent) in enumerate(zip(cells, agents, strict=True)):
            value = parse(cell) if cell[:1] in "[{" and cell else cell
            yield at, agent or UNNAMED, name.removesuffix(SUGGESTION), value


def _submitted(source: Source, status: str | None) -> bool:
    if status in ("draft", "discarded"):
        source.skipped["of drafts and discarded responses"] += 1
    return status not in ("draft", "discarded")


def _kind(values: list[Any]) -> str | None:
    """None for spans, and for a ranking, which has all its options in every answer."""
    given = [value for value in values if value is not None]
    if all(isinstance(value, int) for value in given):
        return "rating"
    lists = [value for value in given if isinstance(value, list)]
    if any(isinstance(item, dict | list) for each in lists for item in each):
        return None
    if len(set(map(frozenset, lists))) == 1 and len(set(map(tuple, lists))) > 1:
        return None
    return "multi" if lists else ""
