"""Prolific's demographic export, which lists submissions and holds no answers."""

import pandas as pd

from crowdtell.schema import InputError

from ...phrases import count
from ..source import Source

PARTICIPANT = ("Participant id", "PROLIFIC_PID")
SUBMISSION = ("Submission id", "session_id")
WITHDRAWN = "RETURNED"
PASSING = {"RESERVED": 3, "ACTIVE": 2, "AWAITING REVIEW": 1}  # steps before a final status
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


def latest(submissions: pd.DataFrame) -> pd.DataFrame:
    """Each submission once, since exports of different days may overlap."""
    steps = submissions["status"].map(PASSING).fillna(0).to_numpy()
    ordered = submissions.take(steps.argsort(kind="stable"))
    return ordered.drop_duplicates("submission", ignore_index=True)


def without_withdrawn(
    answers: pd.DataFrame, submissions: pd.DataFrame, notes: list[str]
) -> pd.DataFrame:
    """To return a submission is to withdraw from the study, and its answers go unpaid."""
    returned = submissions["status"] == WITHDRAWN
    only_returned = returned.groupby(submissions["participant"]).transform("all")
    ids = [*submissions["submission"][returned], *submissions["participant"][only_returned]]
    gone = answers["worker"].astype(str).str.lower().isin([each.lower() for each in ids])
    if not gone.any():
        return answers
    who = f"{count(answers['worker'][gone].nunique(), 'participant')} who returned the study"
    if gone.all():
        raise InputError(f"all the answers are from {who}; --keep-withdrawn analyzes them")
    notes.append(f"Left out {count(gone.sum(), 'answer')} from {who}; --keep-withdrawn keeps them.")
    return answers[~gone].reset_index(drop=True)
