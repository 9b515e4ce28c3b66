"""Label Studio's exports: JSON, with annotations inside each task; and flat, as CSV or JSON-MIN.

`predictions` are a machine's answers, and an annotation that began from one is marked `suggested`.
"""

import json
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from typing import Any

import pandas as pd

from crowdtell.schema import InputError

from ...phrases import count
from ..cells import as_text, text_column, text_table
from ..layouts.content import is_content
from ..layouts.fields import asked, stack, submissions, take_gold
from ..layouts.labels import disputed, sole_answer
from ..nested import expecting, parse, parse_all
from ..options import FILE
from ..source import Source
from .label_studio_ids import match_tasks, tell_installations_apart, tell_tasks_apart

READS_FILES_TOGETHER = True
FLAT = ("id", "annotator", "annotation_id", "created_at", "updated_at", "lead_time", "agreement")
KEPT = ("created_at", "lead_time", "ground_truth", ":machine")
WRAPPED = r'\[?\{"(choices|taxonomy|rating|number)"'
CANCELED = "of skipped or canceled work"
UNTOUCHED = "for tasks that no one has annotated"
REGION = {"start", "x", "points", "rle", "ranges", "sequence"}
KINDS = {"textarea": "text", "rating": "rating", "number": "rating"}
WHOLE_TASK = {"choices", "taxonomy", "pairwise", "datetime", *KINDS}
UNNAMED = "predictions"  # a machine with no version

Form = dict[str, Any]


def recognizes(source: Source) -> bool:
    nested = source.has("id", "data") and source.find("annotations", "completions")
    return bool(nested) or source.has("annotator", "annotation_id", "lead_time")


def read(source: Source) -> pd.DataFrame:
    source.layout = "a Label Studio export"
    kinds: dict[str, str] = {}
    with expecting("an annotation"):
        forms = _flat(source, kinds) if source.has("annotator") else _nested(source, kinds)
    tell_installations_apart(source)
    submitted, seconds = source.cells("created_at"), source.cells("lead_time")
    rows = submissions(source, "id", "annotator", seconds=seconds, submitted_at=submitted)
    fields = asked(source, _cells(forms, source.table.index), rows)
    truth = source.cells("ground_truth").str.lower() == "true"
    if (machine := source.cells(":machine") != "").any():
        rows["machine"] = machine.where(machine)
    if (suggested := source.cells(":suggested") != "").any():
        rows["suggested"] = suggested
    answers = stack(rows.assign(truth=truth), fields)
    # A question about each image of a task is not asked of the whole, nor the other way round.
    of_item = answers["task"].str.contains("#", regex=False) & source.has(":item")
    asks = (answers["label"] != "").groupby([answers["question"], of_item]).transform("any")
    answers = answers[asks].reset_index(drop=True)
    answers = take_gold(source, answers, answers.pop("truth"))
    return answers.assign(kind=answers["question"].map(lambda name: kinds.get(name, "")))


def _nested(source: Source, kinds: dict[str, str]) -> list[Form]:
    """Make the table a row for each annotation, or each item of one, and return their fields."""
    source.named(FILE)
    data = parse_all(source.cells("data"), {})
    if len(source.files) > 1:
        keys = text_column((json.dumps(each, sort_keys=True) for each in data), source.table.index)
        match_tasks(source, keys.where(keys != "{}", source.cells("id")))
    ids, files = source.cells("id").tolist(), source.cells(FILE).tolist()
    rows, forms, regions = [], [], 0
    for task, annotation in _annotations(source):
        results = annotation.get("result") or []
        choices = [result for result in results if _is_about_whole_task(result)]
        regions += len(results) - len(choices)
        items: dict[int | None, Form] = defaultdict(dict)
        for result in choices:
            name = str(result["from_name"])
            items[result.get("item_index")][name] = _answer(result.get("value", {}))
            kinds[name] = KINDS.get(result["type"], "")
        row = data[task] | _about(annotation) | {"id": ids[task], FILE: files[task]}
        for item, form in (items or {None: {}}).items():
            rows.append(row if item is None else row | {"id": f"{ids[task]}#{item}", ":item": item})
            forms.append(form)
    marks = count(regions, "marked region")
    if not any(forms):
        found = f"only {marks}" if regions else "no finished annotations"
        raise InputError(f"this Label Studio export has {found}; crowdtell compares choices")
    if regions:
        source.notes.append(f"Skipped {marks}: only choices about a whole task are compared.")
    source.table = text_table(rows)
    return forms


def _annotations(source: Source) -> Iterator[tuple[int, Form]]:
    """Those that were finished, people's and models', each with its task's position."""
    cells = source.cells("annotations", "completions"), source.cells("predictions")
    for task, (own, predicted) in enumerate(zip(*(x.tolist() for x in cells), strict=True)):
        annotations = parse(own, [])
        annotations += _predicted(parse(predicted, []), annotations)
        if not annotations:
            source.skipped[UNTOUCHED] += 1
        for annotation in annotations:
            if annotation.get("was_cancelled") or annotation.get("skipped"):
                source.skipped[CANCELED] += 1
            else:
                yield task, annotation


def _is_about_whole_task(result: Form) -> bool:
    return result.get("type") in WHOLE_TASK and REGION.isdisjoint(result.get("value", {}))


def _about(annotation: Form) -> Form:
    """Who made an annotation, when and how."""
    who = annotation.get("completed_by")
    who = who.get("id", who.get("email")) if isinstance(who, dict) else who
    kept = {key: annotation.get(key) for key in KEPT}
    return kept | {"annotator": who, ":suggested": _began(annotation)}


def _predicted(predictions: list, annotations: list[Form]) -> list[Form]:
    """As annotations, the latest of each model. Some exports list only their ids."""
    found = [*predictions, *(annotation.get("prediction") for annotation in annotations)]
    whole = [each for each in found if isinstance(each, dict) and each.get("result")]
    latest = {_model(each.get("model_version")): each["result"] for each in whole}
    return [{"completed_by": name, "result": x, ":machine": "yes"} for name, x in latest.items()]


def _model(version: Any) -> str:
    """A bare number would pass for an annotator's id."""
    return f"model {version}" if str(version).isdigit() else str(version or UNNAMED)


def _began(annotation: Form) -> str | None:
    """Whether an annotation began as a copy of a prediction."""
    origins = {str(result.get("origin")) for result in annotation.get("result") or []}
    copied = annotation.get("parent_prediction") or origins & {"prediction", "prediction-changed"}
    return "yes" if copied and ":machine" not in annotation else None


def _flat(source: Source, kinds: dict[str, str]) -> list[Form]:
    source.skip(source.cells("annotator") == "", UNTOUCHED)
    source.skip(source.cells("was_cancelled").str.lower() == "true", CANCELED)
    table = source.table.drop(
        columns=[*filter(None, map(source.find, FLAT)), *source.reserved_columns()], errors="ignore"
    )
    if shown := [name for name in table.columns if is_content(name)]:
        match_tasks(source, table[shown[0]].str.cat(table[shown[1:]], "\n"))
    tell_tasks_apart(source, table)
    if not source.options.listed("label"):  # the task's own data is mixed in with the answers
        # Every worker's result is wrapped as JSON, except for a single choice.
        workers = source.cells("annotator") + source.cells(FILE)
        names = disputed(table, source.cells("id"), workers)
        names += [name for name in table.columns if table[name].str.match(WRAPPED).any()]
        table = table[list(dict.fromkeys(names)) or [sole_answer(source, table)]]
    for name in table.columns:
        if table[name].str.match(r'\[\{"(rating|number)"').any():
            kinds[name] = "rating"
    forms: list[Form] = [{} for _ in range(len(table))]
    for name in table.columns:
        for form, answer in zip(forms, map(cache(_flat_answer), table[name].tolist()), strict=True):
            if answer not in ("", None):
                form[name] = answer
    return forms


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


def _cells(forms: list[Form], index: pd.Index) -> pd.DataFrame:
    """Choices come as lists, even where only one may be made."""
    columns = {}
    for name in dict.fromkeys(name for form in forms for name in form):
        values = [form.get(name) for form in forms]
        if all(len(value) < 2 for value in values if isinstance(value, list)):
            values = ["".join(map(as_text, v)) if isinstance(v, list) else v for v in values]
        else:
            values = [[v] if isinstance(v, str) else v for v in values]
        columns[name] = text_column(values, index)
    return pd.DataFrame(columns, index)
