"""Zooniverse's classification export: a row for each subject seen, with its answers as JSON."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from crowdtell.schema import InputError

from ...phrases import count, some
from ...preparation.values.moments import seconds_between
from ..cells import as_text, text_column, text_table
from ..layouts.content import MEDIA, is_content
from ..layouts.fields import submissions, take_gold
from ..nested import expecting, parse_all, parse_if_nested
from ..source import Source

DRAWING = object()
HIDDEN = ("#", "//", "!")  # from workers, by the start of a field's name


def recognizes(source: Source) -> bool:
    return source.has("classification_id", "annotations", "user_name")


def read(source: Source) -> pd.DataFrame:
    source.skip(source.cells("annotations") == "", "with no annotations")
    with expecting("'metadata'"):
        metadata = parse_all(source.cells("metadata"), {})
        start, end = (
            text_column((entry.get(key) for entry in metadata), source.table.index)
            for key in ("started_at", "finished_at")
        )
    source.table = source.table.join(_subject_data(source))
    times = {"seconds": seconds_between(start, end), "submitted_at": source.cells("created_at")}
    rows = submissions(source, "subject_ids", "user_name", **times)
    workflows = source.cells("workflow_id")
    prefixes = (workflows + "/" if workflows.nunique() > 1 else source.cells()).tolist()
    with expecting("'annotations'"):
        found = [
            (row, prefixes[row] + question, value)
            for row, annotations in enumerate(parse_all(source.cells("annotations"), []))
            for question, value in _steps(annotations)
        ]
    drawn = {question for _, question, value in found if value is DRAWING}
    questions = list(dict.fromkeys(question for _, question, _ in found if question not in drawn))
    if not questions:
        raise InputError("this Zooniverse export has no question or survey tasks, only drawings")
    if drawn:
        marks = count(sum(question in drawn for _, question, _ in found), "drawing")
        source.notes.append(
            f"Skipped {marks}, under {some(sorted(drawn))}: only choices are compared."
        )
    wanted = set(source.chosen(questions) or questions)
    at, names, values = zip(*(step for step in found if step[1] in wanted), strict=True)
    answers = rows.take(list(at)).reset_index(drop=True)
    answers = answers.assign(question=list(names), label=text_column(_unwrap(names, values)))
    expert = source.cells("gold_standard").str.lower() == "true"
    source.layout = "a Zooniverse classification export, with each subject as a task"
    return take_gold(source, answers, expert.take(list(at)).reset_index(drop=True))


def _subject_data(source: Source) -> pd.DataFrame:
    """As inputs, the manifest's fields that hold content or name a file, and were not hidden."""
    code, cells = source.cells("subject_data").factorize()
    fields = text_table([_manifest_row(str(cell)) for cell in cells], pd.RangeIndex(len(cells)))
    names = [name for name in fields.columns if not name.startswith(HIDDEN)]
    names = [x for x in names if is_content(x) or fields[x].str.fullmatch(MEDIA).any()]
    return fields[names].add_prefix("input.").take(code).set_axis(source.table.index)


def _manifest_row(cell: str) -> dict:
    """Empty where the cell is broken, which costs no answer."""
    by_id = parse_if_nested(cell)
    subject = next(iter(by_id.values()), None) if isinstance(by_id, dict) else None
    return subject if isinstance(subject, dict) else {}


def _unwrap(questions: tuple[str, ...], values: tuple[Any, ...]) -> list[Any]:
    """Some workflows put a single choice in a list."""
    steps = list(zip(questions, values, strict=True))
    several = {name for name, value in steps if isinstance(value, list) and len(value) != 1}
    return [v[0] if isinstance(v, list) and name not in several else v for name, v in steps]


def _selected(dropdown: dict[str, Any]) -> str:
    texts = (as_text(dropdown.get(key)) for key in ("label", "value", "selection"))
    return next(filter(None, texts), "")


def _steps(annotations: list[dict[str, Any]]) -> Iterator[tuple[str, Any]]:
    for step in annotations:
        value = step.get("value")
        # A key such as T1 may ask something else in a later version of the workflow.
        question = ": ".join(
            filter(None, [step.get("task"), (step.get("task_label") or "").strip()])
        )
        items = value if isinstance(value, list) else [value]  # a newer dropdown is in no list
        marks = [item for item in items if isinstance(item, dict)]
        if not marks:
            yield question, value
        elif "task" in marks[0]:  # a combo of several tasks
            yield from _steps(marks)
        elif "choice" in marks[0]:  # a survey: the species seen
            yield question, [mark["choice"] for mark in marks]
        elif not marks[0] or marks[0].keys() & {"select_label", "option", "selection"}:
            yield question, " > ".join(filter(None, map(_selected, marks)))
        else:
            yield question, DRAWING
