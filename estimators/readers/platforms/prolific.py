"""Prolific's demographic export, which lists submissions and holds no answers."""

import pandas as pd

from ...phrases import count
from ..source import Source

PARTICIPANT = ("Participant id", "PROLIFIC_PID")
SUBMISSION = ("Submission id", "session_id")
NO_ANSWERS = (
    "this is a Prolific export, which lists submissions but holds no answers; pass it together "
    "with the export of the tool that ran the study, and workers are joined to their submissions"
)


def recognizes(source: Source) -> bool:
    timed = source.find("Time taken", "Completion code", "entered_code")
    ids = source.find(*PARTICIPANT) and source.find(*SUBMISSION)
    return bool(ids and timed and source.has("Status") and not source.find("label", "answer"))


def read(source: Source) -> pd.DataFrame:
    """Ids and status only: the demographics are never read."""
    columns = {"participant": PARTICIPANT, "submission": SUBMISSION, "status": ("Status",)}
    table = pd.DataFrame(
        {role: source.cells(*names).str.strip() for role, names in columns.items()}
    )
    table = table[table["participant"] != ""]
    source.layout = f"a Prolific export of {count(len(table), 'submission')}, with no answers"
    return table.assign(status=table["status"].str.upper().str.replace("_", " "))
