"""Label Studio's exports: JSON, with annotations inside each task; and flat, as CSV or JSON-MIN.

`predictions` are a machine's answers, and an annotation that began from one is marked `suggested`.
"""

import json
import re
from collections import defaultdict
from typing import Any

import pandas as pd

from crowdtell.schema import InputError

from ...phrases import count, quote
from ..cells import as_text, text_column, text_table
from ..columns import codes, distinct, repeats
from ..layouts.content import is_content
from ..layouts.fields import asked, stack, submissions, take_gold
from ..layouts.labels import disputed, sole_answer
from ..nested import expecting, parse
from ..options import FILE
from ..source import Source

READS_FILES_TOGETHER = True
FLAT = ("id", "annotator", "annotation_id", "created_at", "updated_at", "lead_time", "agreement")
CANCELED = "of skipped or canceled work"
UNTOUCHED = "for tasks that no one has annotated"
REGION = {"start", "x", "points", "rle", "ranges", "sequence"}
KINDS = {"textarea": "text", "rating": "rating", "number": "rating"}
WHOLE_TASK = {"choices", "taxonomy", "pairwise", "datetime", *KINDS}
UNNAMED = "predictions"  # a machine with no version
UPLOAD = r"/data/upload/\d+/[0-9a-f]{8}-"  # each project puts its own before a file's name

Form = dict[str, Any]


def recognizes(source: Source) -> bool:
    nested = source.has("id", "data") and source.find("annotations", "completions")
    return bool(nested) or source.has("annotator", "annotation_id", "lead_time")


def read(source: Source) -> pd.DataFrame:
    source.layout = "a Label Studio export"
    kinds: dict[str, str] = {}
    with expecting("an annotation"):
        forms = _flat(source, kinds) if source.has("annotator") else _nested(source, kinds)
    _tell_installations_apart(source)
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
    return answers.assign(kind=[kinds.get(name, "") for name in answers["question"]])


def _nested(source: Source, kinds: dict[str, str]) -> list[Form]:
    """Make the table a row for each annotation, or each item of one, and return their fields."""
    rows, forms, regions = [], [], 0
    source.named(FILE)
    data = source.cells("data").map(lambda cell: json.dumps(parse(cell, {}), sort_keys=True))
    _match_tasks(source, data.where(data != "{}", source.cells("id")))
    columns = (
        source.cells("id"),
        data,
        source.cells("annotations", "completions"),
        source.cells("predictions"),
        source.cells(FILE),
    )
    for task, shown, annotations, predictions, file in zip(*columns, strict=True):
        annotations = parse(annotations, [])
        if not (annotations := annotations + _predicted(parse(predictions, []), annotations)):
            source.skipped[UNTOUCHED] += 1
        for annotation in annotations:
            if annotation.get("was_cancelled") or annotation.get("skipped"):
                source.skipped[CANCELED] += 1
                continue
            items: dict[int | None, Form] = defaultdict(dict)
            for result in annotation.get("result") or []:
                kind, value = result.get("type"), result.get("value", {})
                if kind not in WHOLE_TASK or REGION & set(value):
                    regions += 1
                    continue
                name = str(result["from_name"])
                items[result.get("item_index")][name] = _answer(value)
                kinds[name] = KINDS.get(kind, "")
            who = annotation.get("completed_by")
            who = who.get("id", who.get("email")) if isinstance(who, dict) else who
            kept = {key: annotation.get(key) for key in ("created_at", "lead_time", "ground_truth")}
            kept |= {":machine": annotation.get(":machine"), ":suggested": _began(annotation)}
            for item, form in (items or {None: {}}).items():
                ids = {"id": task} if item is None else {"id": f"{task}#{item}", ":item": item}
                rows.append(parse(shown) | kept | ids | {"annotator": who, FILE: file})
                forms.append(form)
    marks = count(regions, "marked region")
    if not any(forms):
        found = f"only {marks}" if regions else "no finished annotations"
        raise InputError(f"this Label Studio export has {found}; crowdtell compares choices")
    if regions:
        source.notes.append(f"Skipped {marks}: only choices about a whole task are compared.")
    source.table = text_table(rows)
    return forms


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
        columns=[*filter(None, map(source.find, FLAT)), *source.spoken_for()], errors="ignore"
    )
    if shown := [name for name in table.columns if is_content(name)]:
        _match_tasks(source, table[shown[0]].str.cat(table[shown[1:]], "\n"))
    _mend_ids(source, table)
    if not source.options.listed("label"):  # the task's own data is mixed in with the answers
        # Every worker's result is wrapped as JSON, except for a single choice.
        workers = source.cells("annotator") + source.cells(FILE)
        names = disputed(table, source.cells("id"), workers)
        names += [
            x
            for x in table.columns
            if table[x].str.match(r'\[?\{"(choices|taxonomy|rating|number)"').any()
        ]
        table = table[list(dict.fromkeys(names)) or [sole_answer(source, table)]]
    for name in table.columns:
        if table[name].str.match(r'\[\{"(rating|number)"').any():
            kinds[name] = "rating"
    forms = [
        {name: _flat_answer(cell) for name, cell in row.items()} for row in table.to_dict("records")
    ]
    return [{str(name): x for name, x in form.items() if x not in ("", None)} for form in forms]


def _mend_ids(source: Source, table: pd.DataFrame) -> None:
    """A data field named `id` overwrites the task's, and may be the same for several tasks."""
    ids, workers = source.cells("id"), source.cells("annotator") + source.cells(FILE)
    if source.options.listed("task") or not repeats(ids, workers):
        return
    ranks = {name: (not is_content(name), distinct(table[name])) for name in table.columns}
    for name in sorted(ranks, key=ranks.__getitem__):
        cells = table[name]
        finer = distinct(ids) < distinct(cells) == distinct(cells, ids)
        if finer and not repeats(cells, workers) and (is_content(name) or repeats(cells) > 0.3):
            source.table[source.named("id")] = _numbered(ids, cells)
            source.notes.append(f"Told tasks with the same id apart by {quote(name)}.")
            return


def _match_tasks(source: Source, data: pd.Series) -> None:
    """Each project numbers its tasks anew, so in several files a task is known by its data."""
    if len(source.files) < 2 or source.options.listed("task"):
        return
    ids, files = source.cells("id"), source.cells(FILE)
    data = data.map(lambda cell: re.sub(UPLOAD, "", cell))
    # One project may hold the same data twice.
    again = pd.Series(codes(ids), ids.index).groupby([files, data]).rank("dense")
    task = pd.Series(codes(data, again), ids.index)
    if not distinct(task) == distinct(ids) == distinct(task, ids):
        source.table[source.named("id")] = _numbered(ids.groupby(task).transform("first"), task)
        source.notes.append("Matched the files' tasks by their data, as their ids differ.")


def _numbered(ids: pd.Series, tasks: pd.Series) -> pd.Series:
    """The ids, with a number after those that an earlier task has too."""
    turn = pd.Series(codes(tasks), ids.index).groupby(ids).rank("dense").astype(int)
    return ids.where(turn == 1, ids + " (" + text_column(turn, ids.index) + ")")


def _tell_installations_apart(source: Source) -> None:
    """Every installation calls its first user 1. Exports of one project have the same times."""
    ids, workers, files = source.cells("id"), source.cells("annotator"), source.cells(FILE)
    person = source.cells(":machine") == ""
    if distinct(files) < 2 or distinct(files[person], workers[person]) > distinct(files):
        return
    times = source.cells("created_at")
    when = times.where(times != "", files)
    if not source.options.listed("worker") and distinct(ids, workers, when) > 1.1 * distinct(
        ids, workers
    ):
        source.table[source.named("annotator")] = files.where(person, workers)
        source.notes.append("Named workers after their files, which give them the same id.")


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
