"""jsPsych's data: a row for each screen, of which only some are trials with an answer."""

import html

import pandas as pd

from crowdtell.schema.columns import KNOWN

from ...phrases import quote
from ...preparation.values.numbers import read_numbers
from ..cells import TEXT, as_text
from ..layouts.content import MEDIA
from ..names import USUAL
from ..nested import expecting, parse
from ..options import FILE
from ..source import Source
from .jspsych_buttons import name_shuffled_buttons
from .jspsych_surveys import questionnaire_pages, read_items

READS_FILES_TOGETHER = True
WORKER = ("PROLIFIC_PID", "subject_id", "subject", *USUAL["worker"], "subj_id", "run_id")
# In jsPsych `task` names a phase of the experiment, and `trial_index` a place in a shuffled order.
ITEM = ("item_id", "item", "stimulus_id", "stim_id", "task_id", "image", "word", "stimulus")
RESPONSE = ("response", "button_pressed", "key_press", "choice", "responses", "answer")
PHASE = ("task", "phase", "test_part", "trial_part", "screen")
SCREENS = (
    "instruction|preload|fullscreen|call-function|browser-check|external-html|virtual-chinrest"
    "|initialize|calibrat|validat|fixation|feedback|welcome|consent|debrief"
)
ONWARD = (
    r"press any key"
    r"|(?:key|bar|space|enter|button|click|below).{0,20} to (?:continue|begin|start)"
)
ONWARD_KEYS = (" ", "32", "13", "enter", "space")
HTML_TO_TEXT = (
    (r"""<[^<>]*\ssrc=["']?([^"'<> ]+)[^<>]*>""", r" \1 "),
    ("<[^<>]*>", " "),
    (r"\s+", " "),
)


def recognizes(source: Source) -> bool:
    return source.has("trial_type", "trial_index", "time_elapsed")


def read(source: Source) -> pd.DataFrame:
    worker = source.column("worker", *WORKER)
    whose = quote(worker) if worker else "the name of the file"
    source.workers = _participants(source, worker)
    source.skip(_screens(source), "of instructions and other screens")
    responses = source.chosen(list(source.table.columns)) or list(RESPONSE)
    source.skip(_first(source, responses).isin(["", "{}"]), "with no response")
    source.skip(
        _only_moved_on(source, _first(source, responses)), "of instructions and other screens"
    )
    named = source.column("task")
    media = [name for name in source.table.columns if source.table[name].str.fullmatch(MEDIA).any()]
    items = [named] if named else [*ITEM, *media]
    if (questionnaire := _questionnaire(source, responses, items)) is not None:
        source.layout = f"jsPsych questionnaires, worker from {whose}"
        return questionnaire
    if (_first(source, items) != "").any():
        source.skip(
            _first(source, items) == "", "of questionnaires and other trials with no stimulus"
        )
    else:
        items = ["internal_node_id", "trial_index"]
        source.notes.append("Tasks are told apart by position; if they were shuffled, pass --task.")
    answers = pd.DataFrame(
        {
            "task": _first(source, items),
            "worker": source.workers.loc[source.table.index],
            "question": "response",
            "label": _first(source, responses),
            "kind": source.cells().mask(source.cells("trial_type") == "survey-text", "text"),
            "seconds": read_numbers(source.cells("rt")) / 1000,
            KNOWN: _first(source, [source.column("gold_column", "correct_response") or ""]),
        }
    )
    task = next((name for name in items if (_first(source, [name]) != "").any()), items[0])
    source.keys = {"task": [task], "worker": [worker]} if worker and source.has(task) else {}
    source.layout = f"jsPsych data, task from {quote(task)}, worker from {whose}"
    _keep_stimuli(source, answers["task"], _first(source, ["stimulus", *media, "prompt"]))
    answers = name_shuffled_buttons(source, answers)
    return _unpack_surveys(answers)


def _keep_stimuli(source: Source, tasks: pd.Series, stimuli: pd.Series) -> None:
    """As text, with the addresses of any images and sounds, where the task's id is not that."""
    content = stimuli.set_axis(tasks.str.strip())
    content = content[~content.index.duplicated()]
    for pattern, replacement in HTML_TO_TEXT:
        content = content.str.replace(pattern, replacement, regex=True)
    content = content.map(html.unescape).astype(TEXT).str.strip()
    if ((content != "") & (content != content.index)).any():
        source.content = content


def _questionnaire(source: Source, responses: list[str], items: list[str]) -> pd.DataFrame | None:
    """Pages that have a stimulus ask about that, and so are trials."""
    given = _first(source, responses)
    about = _first(source, items)[questionnaire_pages(source, given)]
    if source.workers is None or (not source.column("task") and (about != "").any()):
        return None
    return read_items(source, given, source.workers.loc[given.index])


def _participants(source: Source, worker: str | None) -> pd.Series:
    """By row. An id may be noted on one screen only, and holds until the count starts again."""
    files = source.cells(FILE).replace("", source.own_name or source.path.stem)
    ids = source.cells(worker or "").replace("", None)
    restarts = read_numbers(source.cells("trial_index")).diff() < 0
    for within in ((restarts | (files != files.shift())).cumsum(), files):
        ids = ids.groupby(within).ffill().groupby(within).bfill()
    return ids.fillna(files)


def _first(source: Source, names: list[str]) -> pd.Series:
    """In each row, the first of these columns that is filled. Plugins differ in which they fill."""
    found = source.cells()
    for cells in map(source.cells, filter(source.find, names)):
        found = found.mask((found == "") & ~cells.isin(["null", "undefined"]), cells)
    return found


def _screens(source: Source) -> pd.Series:
    names = source.cells("trial_type")
    for phase in PHASE:
        names = names + " " + source.cells(phase)
    return names.str.contains(SCREENS, case=False)


def _only_moved_on(source: Source, responses: pd.Series) -> pd.Series:
    """Screens that a plain key or button dismissed, which no field marks as instructions."""
    by_key = source.cells("trial_type").str.contains("keyboard")
    says_so = source.cells("stimulus").str.contains("(?is)" + ONWARD)
    return says_so | (by_key & responses.str.lower().isin(ONWARD_KEYS))


def _unpack_surveys(answers: pd.DataFrame) -> pd.DataFrame:
    """A survey plugin's response is a JSON object, with an answer for each question."""
    packed = answers["label"].str.startswith('{"')
    with expecting("a survey's response"):
        rows = [
            row | {"question": question, "label": as_text(value)}
            for row in answers[packed].to_dict("records")
            for question, value in parse(row["label"]).items()
        ]
    return pd.concat([answers[~packed], pd.DataFrame(rows)], ignore_index=True) if rows else answers
