"""Qualtrics' responses: a row for each respondent, under two or three rows of headers.

With Loop & Merge, as in `3_Q1`, each pass of the loop is a task. Otherwise each question is one.
"""

import json
import re
from collections import defaultdict

import numpy as np
import pandas as pd

from crowdtell.schema.cells import parse_list

from ...phrases import count, quote, some
from ..layouts.checkboxes import ticked_labels
from ..layouts.fields import stack
from ..layouts.wide import alike
from ..source import Source
from ..values.kinds import infer_kind
from ..values.numbers import read_numbers

WORKER = ("PROLIFIC_PID", "participantId", "workerId", "worker")
NOT_REAL = r"preview|test|spam|^(1|2|8|9|12|17)$"
METADATA = (
    r"(StartDate|EndDate|Status|IPAddress|Progress|Duration \(in seconds\)|Finished|RecordedDate"
    r"|ResponseId|Recipient.*|External(Data)?Reference|Location.*|DistributionChannel|UserLanguage"
    r"|ResponseSet|Name|EmailAddress|Q_.*|SC\d+|.*_DO(_.*)?|.*_(First Click|Last Click|Page Submit|Click Count)"
    r"|.*_(Browser|Version|Operating System|Resolution))"
)
PERSONAL = re.compile(
    r"^(age|gender|sex|education|consent)\n|\bI (agree to|consent)|do you consent|old are you"
    r"|\byour (\w+ ){0,3}(age|gender|sex|education|language|country|ethnicity|race|income)\b"
    r"|\bhow (confident|sure|certain) (are|were) you",
    re.I,
)
ASKS_FOR_ID = re.compile(r"(prolific|worker|participant|m?turk) ?id", re.I)
UNFILLED = r"|\{\{.*\}\}|\$\{.*\}"  # no id, or the placeholder for one
LOOPED = re.compile(r"(\d+)_(.+)")
JOINING_COMMA = r",(?! |\d{3}\b)"  # an option's own commas have a space after them


def recognizes(source: Source) -> bool:
    return source.has("ResponseId", "StartDate", "EndDate") or _is_legacy(source)


def _is_legacy(source: Source) -> bool:
    """The older export numbers its first columns, and names them in the row below."""
    return source.has("V1", "V10") and source.cells("V1").iloc[0] == "ResponseID"


def read(source: Source) -> pd.DataFrame:
    wording, ids = _take_headers(source)
    marks = (source.cells(name).str.lower() for name in ("Status", "DistributionChannel"))
    source.skip(sum(mark.str.count(NOT_REAL) for mark in marks) > 0, "of previews, tests and spam")
    entered = [name for name, text in wording.items() if ASKS_FOR_ID.search(text)]
    filled = [n for n in (*WORKER, *entered) if not source.cells(n).str.fullmatch(UNFILLED).all()]
    worker = source.require("worker", *filled, "ResponseId")
    workers = source.table[worker]
    workers = workers.mask(workers.str.fullmatch(UNFILLED), source.cells("ResponseId"))
    names = [name for name in source.table.columns if name != worker]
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
    answers = stack(rows.assign(row=np.arange(len(rows))), fields[kept], keep_empty=False)
    answers = _as_tasks(answers, typed if ids else typed | _typed_in_loops(answers))
    source.layout = f"a Qualtrics export, worker from {quote(worker)}"
    source.layout += f", with {count(answers['task'].nunique(), 'task')} in {some(kept, 3)}"
    return answers.assign(seconds=_seconds(source, answers)).drop(columns="row")


def _take_headers(source: Source) -> tuple[dict[str, str], dict[str, str]]:
    """Remove and return the rows with each column's wording and its internal id, where present."""
    if _is_legacy(source):
        names = {f"V{n}": source.cells(f"V{n}").iloc[0] for n in range(1, 11)}
        source.table = source.table.rename(columns=names)
    wording, ids = {}, {}
    for _ in range(2):
        row = (
            {str(name): cell for name, cell in source.table.iloc[0].items()}
            if len(source.table)
            else {}
        )
        start = row.get(source.find("StartDate") or "", "0")
        if start.startswith("{"):
            ids = row
        elif start and not re.search(r"\d", start):
            wording = row
        else:
            break
        source.table = source.table.iloc[1:]
    return wording, ids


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
    names = [name for name in fields.columns if (fields[name] != "").any()]
    names = [name for name in names if not PERSONAL.search(f"{name}\n{wording.get(name)}")]
    looped = [name for name in names if LOOPED.fullmatch(name)]
    if len(looped) > 1:
        return looped
    same = pd.Series(range(len(fields)), fields.index)
    names = [n for n in names if n not in typed and infer_kind(n, fields[n], same, True) != "text"]
    similar = alike(fields[names])
    return similar if len(similar) >= len(names) / 2 else names


def _typed_in_loops(answers: pd.DataFrame) -> set[str]:
    """The columns of free text, where no ids tell."""
    loops = answers.groupby(answers["question"].str.extract(LOOPED)[1])
    return {
        column
        for name, rows in loops
        if infer_kind(str(name), rows["label"], rows["question"], alone=False) == "text"
        for column in rows["question"].unique()
    }


def _as_tasks(answers: pd.DataFrame, typed: set[str]) -> pd.DataFrame:
    column, label = answers["question"], answers["label"]
    text = column.isin(typed)
    options = {cell: parse_list(cell) or re.split(JOINING_COMMA, cell) for cell in label.unique()}
    several = label.map(lambda cell: len(options[cell]) > 1 or cell[:2] == '["') & ~text
    parts = column.str.extract(LOOPED)
    if parts[0].notna().all():
        task, question = parts[0], parts[1]
        multi = several.groupby(question).transform("any")
    else:
        # A multi-select on which no one happened to tick two is known by its options.
        ticked = {option for cell in label[several].unique() for option in options[cell]}
        fitting = (several | label.isin(ticked)).groupby(column)
        multi = fitting.transform("all") | several.groupby(column).transform("any")
        task = column
        question = pd.Series(np.select([text, multi], ["text", "multi-select"], "choice"))
    sets = label[multi].map(lambda cell: json.dumps(options[cell]))
    kind = np.select([text, multi], ["text", "multi"], "single")
    return answers.assign(task=task, question=question, label=label.mask(multi, sets), kind=kind)


def _seconds(source: Source, answers: pd.DataFrame) -> pd.Series:
    """From timing questions where each task has its own, or else a share of the whole duration."""
    timers = [name for name in source.table.columns if name.endswith("_Page Submit")]
    tasks = list(answers["task"].unique())
    own = {task: [name for name in timers if name.startswith(f"{task}_")] for task in tasks}
    if not all(own.values()) and len(timers) == len(tasks):
        own = {task: [name] for task, name in zip(tasks, timers, strict=True)}
    rows = answers["row"].to_numpy()
    if all(own.values()):
        times = [sum(read_numbers(source.table[name]) for name in own[task]) for task in tasks]
        return pd.Series(np.array(times)[pd.Index(tasks).get_indexer(answers["task"]), rows])
    total = read_numbers(source.cells("Duration (in seconds)")).to_numpy()[rows]
    return total / answers.groupby("row")["task"].transform("nunique")
