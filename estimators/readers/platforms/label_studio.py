"""Label Studio's exports: JSON, with annotations inside each task; and flat, as CSV or JSON-MIN."""

from typing import Any

import pandas as pd

from crowdtell.schema import InputError

from ...phrases import count
from ..formats.cells import as_text, text_column, text_table
from ..layouts.fields import answer_columns, asked, stack, submissions, take_gold
from ..source import Source
from .nested import expecting, parse

FLAT = ("id", "annotator", "annotation_id", "created_at", "updated_at", "lead_time", "agreement")
CANCELED = "of skipped or canceled work"
UNTOUCHED = "for tasks that no one has annotated"
REGION = {"start", "x", "points", "rle", "ranges", "sequence"}
KINDS = {"textarea": "text", "rating": "rating", "number": "rating"}
WHOLE_TASK = {"choices", "taxonomy", "rating", "number", "pairwise", "textarea", "datetime"}


def recognizes(source: Source) -> bool:
    nested = source.has("id", "data") and source.find("annotations", "completions")
    return bool(nested) or source.has("annotator", "annotation_id", "lead_time")


def read(source: Source) -> pd.DataFrame:
    source.layout = "a Label Studio export"
    with expecting("an annotation"):
        forms, kinds = (_flat(source), {}) if source.has("annotator") else _nested(source)
    submitted, seconds = source.cells("created_at"), source.cells("lead_time")
    rows = submissions(source, "id", "annotator", seconds=seconds, submitted_at=submitted)
    fields = asked(source, _cells(forms, source.table.index), rows["worker"])
    truth = source.cells("ground_truth").str.lower() == "true"
    answers = stack(rows.assign(truth=truth), fields)
    answers = take_gold(source, answers, answers.pop("truth"))
    return answers.assign(kind=[kinds.get(name, "") for name in answers["question"]])


def _nested(source: Source) -> tuple[list[dict[str, Any]], dict[str, str]]:
    """Make the table a row for each annotation; return their fields, and their kinds."""
    rows, forms, kinds = [], [], {}
    regions = 0
    columns = (source.cells("id"), source.cells("data"), source.cells("annotations", "completions"))
    for task, data, annotations in zip(*columns, strict=True):
        if not (annotations := parse(annotations, [])):
            source.skipped[UNTOUCHED] += 1
        for annotation in annotations:
            if annotation.get("was_cancelled") or annotation.get("skipped"):
                source.skipped[CANCELED] += 1
                continue
            form = {}
            for result in annotation.get("result") or []:
                kind, value = result.get("type"), result.get("value", {})
                if kind not in WHOLE_TASK or REGION & set(value):
                    regions += 1
                    continue
                form[result["from_name"]] = _answer(value)
                kinds[result["from_name"]] = KINDS.get(kind, "")
            who = annotation.get("completed_by")
            who = who.get("id", who.get("email")) if isinstance(who, dict) else who
            kept = {key: annotation.get(key) for key in ("created_at", "lead_time", "ground_truth")}
            rows.append(parse(data, {}) | kept | {"id": task, "annotator": who})
            forms.append(form)
    marks = count(regions, "marked region")
    if not any(forms):
        found = f"only {marks}" if regions else "no finished annotations"
        raise InputError(f"this Label Studio export has {found}; crowdtell compares choices")
    if regions:
        source.notes.append(f"Skipped {marks}: only choices about a whole task are compared.")
    source.table = text_table(rows)
    return forms, kinds


def _flat(source: Source) -> list[dict[str, Any]]:
    source.skip(source.cells("annotator") == "", UNTOUCHED)
    source.skip(source.cells("was_cancelled").str.lower() == "true", CANCELED)
    table = source.table.drop(columns=[name for name in map(source.find, FLAT) if name])
    if not source.options.labels:  # the task's own data is mixed in with the answers
        table = table[answer_columns(table, source.cells("id"), source.cells("annotator"))]
    forms = [
        {name: _flat_answer(cell) for name, cell in row.items()} for row in table.to_dict("records")
    ]
    return [{str(name): value for name, value in form.items() if value} for form in forms]


def _flat_answer(cell: str) -> Any:
    if not cell.startswith(('{"', '[{"')):
        return cell
    value = parse(cell)
    value = value[0] if isinstance(value, list) else value
    return None if REGION & set(value) else _answer(value)


def _answer(value: dict[str, Any]) -> Any:
    if "taxonomy" in value:
        return [" > ".join(path) for path in value["taxonomy"]]
    if "text" in value:
        return value["text"] if isinstance(value["text"], str) else "\n".join(value["text"])
    keys = ("choices", "rating", "number", "selected", "datetime")
    return next((value[key] for key in keys if key in value), None)


def _cells(forms: list[dict[str, Any]], index: pd.Index) -> pd.DataFrame:
    """Choices come as lists, even where only one may be made."""
    columns = {}
    for name in dict.fromkeys(name for form in forms for name in form):
        values = [form.get(name) for form in forms]
        if all(len(value) < 2 for value in values if isinstance(value, list)):
            values = ["".join(map(as_text, v)) if isinstance(v, list) else v for v in values]
        columns[name] = text_column(values, index)
    return pd.DataFrame(columns, index)
