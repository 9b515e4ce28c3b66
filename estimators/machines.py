"""Which answers are a machine's."""

import re
from collections.abc import Collection, Hashable

import numpy as np
import pandas as pd

from crowdtell.schema import InputError

from .phrases import some

Machines = str | Collection[Hashable] | None

YES = {"true", "t", "yes", "y", "1", "1.0", "machine", "model", "llm", "ai"}
NO = {"false", "f", "no", "n", "0", "0.0", "human", "person"}
AS_WORKERS = "To count them as workers, make the column 'machine' false."
SIZE = r"\d+(x\d+)?b\b"
# Claude, Gemma, Gemini, Mistral and Llama also name people, and so need a version or a size.
WELL_KNOWN = re.compile(
    r"(^|[/:\s_.-])("
    r"chat-?gpt|gpt[-_ ]?([3-9](\b|_|o|\d\b|\d?[-_ ]?turbo)|oss)|text-davinci"
    r"|o[134][-_](mini|preview|pro)"
    r"|claude[-_ ]?(v?\d[\d._-]*)?(opus|sonnet|haiku|instant)|claude-v?[1-9]\b"
    r"|gemini[-_ ]?([\d._-]*(pro|flash|ultra|nano)(\b|_|\d)|\d\.\d)|gemini-[1-9]\b"
    rf"|(llama|gemma|mistral|phi)[-_ :\d.]*{SIZE}"
    r"|llama[-_]?([2-4]|3[1-3])(\b|_)|(gemma|phi)-[1-4]\b"
    r"|mistral[-_ ](v\d|large|medium|small|nemo)|mixtral|deepseek|qwen[-_]?(\d|max|plus|turbo)"
    r"|grok-\d|command-r\b|flan-t5"
    r")",
    re.I,
)


def find_machines(answers: pd.DataFrame, named: Machines, notes: list[str]) -> np.ndarray:
    """By answer. A name decides only where neither `named` nor the column `machine` does."""
    declared = read_marks(answers, "machine", notes)
    workers = pd.Index(answers["worker"].unique())
    if named is not None:
        return (declared == 1) | answers["worker"].isin(_among(workers, named)).to_numpy()
    known = [worker for worker in workers.tolist() if WELL_KNOWN.search(str(worker))]
    if not known:
        return declared == 1
    recognized = answers["worker"].isin(known).to_numpy() & np.isnan(declared)
    if recognized.any():
        names = sorted(answers["worker"][recognized].unique(), key=str)
        notes.append(
            f"Took {some(names, 10)} for language models, by name. --machine names the machines, "
            "and --machine :none says that all are people."
        )
    return (declared == 1) | recognized


def without_machines(answers: pd.DataFrame, notes: list[str]) -> pd.DataFrame:
    """People's answers, for what measures workers and has no use for machines."""
    machine = find_machines(answers, None, [])
    if machine.any():
        names = sorted(answers["worker"][machine].unique(), key=str)
        notes.append(f"Left out the machines: {some(names, 10)}. {AS_WORKERS}")
    return _without(answers, machine)


def without_marked(answers: pd.DataFrame) -> pd.DataFrame:
    """The rows that the column `machine` does not mark. Names are not read, as no note is made."""
    if "machine" not in answers:
        return answers
    return _without(answers, read_marks(answers, "machine", []) == 1)


def _without(answers: pd.DataFrame, machine: np.ndarray) -> pd.DataFrame:
    if not machine.any():
        return answers
    if machine.all():
        raise InputError(f"all of the answers are machines'. {AS_WORKERS}")
    return answers[~machine].reset_index(drop=True)


def read_marks(answers: pd.DataFrame, column: str, notes: list[str]) -> np.ndarray:
    """A column of true and false as 1 and 0, with NaN where it says nothing."""
    blank = np.broadcast_to(np.nan, len(answers))
    if column not in answers:
        return blank
    code, values = pd.factorize(answers[column])
    words = [str(value).strip().lower() for value in values]
    if unread := sorted(set(words) - YES - NO - {""}):
        has_blanks = "" in words or code.min() < 0
        has_marks = not set(words).isdisjoint((YES | NO) - {"0", "1"})
        if has_blanks or has_marks:
            raise InputError(f"the column {column!r} takes true or false, not {some(unread)}")
        notes.append(f"Did not use the column {column!r}, which is not true or false.")
        return blank
    marks = [word in YES if word else np.nan for word in words]
    return np.array([*marks, np.nan], float)[code]  # a missing cell has the code -1


def _among(workers: pd.Index, named: str | Collection[Hashable]) -> pd.Index:
    wanted = {str(name) for name in ([named] if isinstance(named, str) else named)}
    ids = workers.map(str)
    if unknown := wanted - set(ids):
        raise InputError(
            f"no worker is named {some(sorted(unknown))}, so it cannot be a machine; "
            f"the workers are {some(sorted(ids), 10)}"
        )
    return workers[ids.isin(wanted)]
