"""Qualtrics' responses: a row for each respondent, under two or three rows of headers.

With Loop & Merge, as in `3_Q1`, each pass of the loop is a task. Otherwise each question is one.
"""

import json
import re
from collections import defaultdict

import numpy as np
import pandas as pd

from crowdtell.schema import InputError
from crowdtell.schema.cells import parse_list
from crowdtell.schema.columns import WARNING

from ...phrases import count, quote, some
from ...preparation.kinds import ONE_CHOICE, is_free_text
from ..layouts.checkboxes import ticked_labels
from ..layouts.fields import stack
from ..layouts.questionnaire import impersonal, questionnaire_items
from ..names import ASKS_FOR_ID
from ..source import Source
from .qualtrics_fraud import fraud_warnings
from .qualtrics_timing import task_seconds

HAS_MORE_HEADERS = True
WORKER = ("PROLIFIC_PID", "participantId", "workerId", "worker")
NOT_REAL = r"preview|test|spam|^(1|2|8|9|12|17)$"
METADATA = (
    r"(StartDate|EndDate|Status|IPAddress|Progress|Duration \(in seconds\)|Finished|RecordedDate"
    r"|Response(Id|Set)|Recipient.*|External(Data)?Reference|Location.*|DistributionChannel"
    r"|UserLanguage|Name|EmailAddress|Q_.*|SC\d+|.*_DO(_.*)?"
    r"|.*[\W_](First.?Click|Last.?Click|Page.?Submit|Click.?Count)"
    r"|.*_(Browser|Version|Operating System|Resolution))"
)
UNFILLED = r"|\{\{.*\}\}|\$\{.*\}"  # no id, or the placeholder for one
LOOPED = re.compile(r"^(\d+)_(.+)")
JOINING_COMMA = r",(?! |\d{3}\b)"  # an option's own commas have a space after them


def recognizes(source: Source) -> bool:
    """People often delete the dates and ids before they share a file."""
    worded = source.has("ResponseId") and source.cells("ResponseId").iloc[0] == "Response ID"
    headers = worded or _are_ids(source.table.iloc[:2, :1])
    return headers or source.has("ResponseId", "StartDate", "EndDate") or _is_legacy(source)


def _are_ids(rows: pd.DataFrame) -> bool:
    return any(str(cell)[2:].startswith("ImportId") for cell in rows.iloc[:, 0])


def _is_legacy(source: Source) -> bool:
    """The older export numbers its first columns, and names them in the row below."""
    return source.has("V1", "V10") and source.cells("V1").iloc[0] == "ResponseID"


def read(source: Source) -> pd.DataFrame:
    wording, ids = _take_headers(source)
    if source.table.empty:
        raise InputError("this Qualtrics export has no responses")
    if not source.has("ResponseId"):
        source.table = source.table.assign(
            ResponseId=[f"row {at + 1}" for at in range(len(source.table))]
        )
    status, channel = (source.cells(name).str.lower() for name in ("Status", "DistributionChannel"))
    unreal = status.str.count(NOT_REAL) + channel.str.count(NOT_REAL) > 0
    source.skip(unreal, "of previews, tests and spam")
    source.keep_rows()
    entered = [name for name, text in wording.items() if ASKS_FOR_ID.search(text)]
    filled = [n for n in (*WORKER, *entered) if not source.cells(n).str.fullmatch(UNFILLED).all()]
    worker = source.require("worker", *filled, "ResponseId")
    workers = source.table[worker]
    workers = workers.mask(workers.str.fullmatch(UNFILLED), source.cells("ResponseId"))
    source.workers = workers
    names = [
        name
        for name in source.table.columns
        if name != worker and name not in source.reserved_columns()
    ]
    chosen = source.chosen(names)
    questions = chosen or [name for name in names if _is_question(name, wording, ids)]
    fields = _gather_choices(source.table[questions], wording, ids)
    typed = {name for name in fields.columns if "_TEXT" in f"{name} {ids.get(name)}"}
    kept = list(fields.columns) if chosen else _tasks(fields, typed, wording)
    if not kept:
        raise source.lacks("no questions with choices", "name them with --label")
    if rest := [name for name in fields if name not in kept]:
        source.notes.append(
            f"Left out {some(rest)}, as free text or not part of the task; --label chooses."
        )
    rows = pd.DataFrame({"worker": workers, "submitted_at": source.cells("EndDate")})
    if ((warnings := fraud_warnings(source)) != "").any():
        rows[WARNING] = warnings
    answers = stack(rows.assign(row=np.arange(len(rows))), fields[kept], keep_empty=False)
    answers = _as_tasks(answers, typed if ids else typed | _typed_in_loops(answers))
    source.layout = f"a Qualtrics export, worker from {quote(worker)}"
    source.layout += f", with {count(answers['task'].nunique(), 'task')} in {some(kept, 3)}"
    return answers.assign(seconds=task_seconds(source, answers, questions)).drop(columns="row")


def _take_headers(source: Source) -> tuple[dict[str, str], dict[str, str]]:
    """Remove and return the rows with each column's wording and its internal id, where present."""
    if _is_legacy(source):
        names = {f"V{n}": source.cells(f"V{n}").iloc[0] for n in range(1, 11)}
        source.table = source.table.rename(columns=names)
    table = source.table
    # Dates have digits, and responses' ids an underscore; their wording has neither.
    first = source.cells("StartDate", "ResponseId").iloc[0]
    worded = _are_ids(table[1:2]) or bool(re.fullmatch(r"[^\d_{]+", first))
    id_row = 1 if worded else 0
    numbered = _are_ids(table[id_row : id_row + 1])
    source.header_rows = id_row + 1 if numbered else id_row
    source.table = table[source.header_rows :]
    rows = [dict(zip(table.columns, row, strict=True)) for row in table[:2].to_numpy()]
    return rows[0] if worded else {}, rows[id_row] if numbered else {}


def _is_question(name: str, wording: dict[str, str], ids: dict[str, str]) -> bool:
    if re.fullmatch(METADATA, name, re.I):
        return False
    if ids:
        return "QID" in ids[name]
    return wording.get(name) != name  # embedded data has its name for its wording


def _gather_choices(fields: pd.DataFrame, wording: dict, ids: dict) -> pd.DataFrame:
    """Undo "split multi-value fields into columns"."""
    groups = defaultdict(list)
    for name in fields.columns:
        option = wording.get(name, name).rpartition(" - ")[2]
        # A workbook has no ids, but there a ticked box holds its option's wording.
        box = re.search(r"_\d+$", name) and fields[name].isin(["", "-99", option]).all()
        if "choiceId" in ids[name] if ids else box:
            groups[name.rpartition("_")[0]].append(name)
    for question, names in groups.items():
        ticks = ~fields[names].isin(["", "0", "-99"]).to_numpy()
        options = [wording.get(name, name).rpartition(" - ")[2] for name in names]
        cells = np.where((fields[names] != "").any(axis=1), ticked_labels(ticks, options), "")
        fields = fields.drop(columns=names).assign(**{question: cells})
    return fields.replace("-99", "")  # seen but left unanswered


def _tasks(fields: pd.DataFrame, typed: set[str], wording: dict[str, str]) -> list[str]:
    """The columns that make up the job, without consent, demographics and the like."""
    looped = [name for name in impersonal(fields, wording) if LOOPED.fullmatch(name)]
    if len(looped) > 1:
        return looped
    return questionnaire_items(fields.drop(columns=list(typed)), wording)


def _typed_in_loops(answers: pd.DataFrame) -> set[str]:
    """The columns of free text, where no ids tell."""
    loops = answers.groupby(_pass_and_question(answers["question"])[1])
    return {
        column
        for name, rows in loops
        if is_free_text(str(name), rows["label"], rows["question"], alone=False)
        for column in rows["question"].unique()
    }


def _pass_and_question(columns: pd.Series) -> tuple[pd.Series, pd.Series]:
    """The two parts of names such as `3_Q1`, or missing values outside a loop."""
    code, names = columns.factorize()
    parts = pd.Series(names).str.extract(LOOPED).take(code).set_axis(columns.index)
    return parts[0], parts[1]


def _as_tasks(answers: pd.DataFrame, typed: set[str]) -> pd.DataFrame:
    column, label = answers["question"], answers["label"]
    text = column.isin(typed)
    options = {cell: parse_list(cell) or re.split(JOINING_COMMA, cell) for cell in label.unique()}
    joined = [cell for cell in options if len(options[cell]) > 1 or cell.startswith('["')]
    several = label.isin(joined) & ~text
    if column.str.fullmatch(LOOPED.pattern).all():
        task, question = _pass_and_question(column)
        multi = several.groupby(question).transform("any")
    else:
        # A multi-select on which no one happened to tick two is known by its options.
        ticked = {option for cell in label[several].unique() for option in options[cell]}
        fitting = (several | label.isin(ticked)).groupby(column)
        multi = fitting.transform("all") | several.groupby(column).transform("any")
        task = column
        question = pd.Series(np.select([text, multi], ["text", "multi-select"], "choice"))
    sets = label[multi].map(lambda cell: json.dumps(options[cell]))
    kind = np.select([text, multi], ["text", "multi"], ONE_CHOICE)
    return answers.assign(task=task, question=question, label=label.mask(multi, sets), kind=kind)
