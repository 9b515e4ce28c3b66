"""Whether the answers to a question are free text."""

import re
from collections import Counter
from collections.abc import Collection, Mapping

import pandas as pd

from .sets import BAR, read_set

INVITES_TEXT = re.compile(
    r"comment|feedback|expla|remark|notes?$|justif|rationale|why|free.?text|reason|other$", re.I
)
ONLY_TEXT = re.compile(r"(\w+[ _])?(comments?|feedback|remarks|free.?text)", re.I)
NOTES = re.compile(r"(\w+[ _])?notes?", re.I)


def asks_for_text(question: str, counts: Mapping[str, int], asked: int) -> bool:
    """By its name. Few people leave a note, and they may repeat a stock phrase."""
    if ONLY_TEXT.fullmatch(question):
        return "comment" in question.lower() or any(" " in cell for cell in counts)
    return bool(NOTES.fullmatch(question)) and sum(counts.values()) < asked / 2


def reads_as_prose(
    question: str, counts: Mapping[str, int], separator: str | None, alone: bool
) -> bool:
    """By how often each cell was given. `alone` says that the job asks nothing else."""
    uses: Counter[str] = Counter()
    for cell, times in counts.items():
        for label in read_set(cell, separator) if separator else [cell]:
            uses[label] += times
    if not (total := uses.total()):
        return False
    unrepeated = sum(times == 1 for times in uses.values()) / total
    wordy = are_wordy(uses)
    if alone or separator == BAR:
        return total >= 8 and unrepeated > 0.8 and wordy
    if INVITES_TEXT.search(question):
        return unrepeated >= 0.3 or (wordy and len(uses) > 8)
    return unrepeated > 0.5 if wordy else total >= 8 and unrepeated > 0.8


def are_wordy(texts: Collection[str]) -> bool:
    return sum(len(text.split()) >= 3 or len(text) > 40 for text in texts) >= len(texts) / 2


def often_agreed(cells: pd.Series, tasks: pd.Series) -> bool:
    """Whether workers on the same task often gave the same answer, or nearby numbers."""
    given = pd.DataFrame({"task": tasks, "cell": cells})[cells.notna() & (cells != "")]
    numbers = pd.to_numeric(given["cell"], errors="coerce")
    if numbers.notna().mean() > 0.9:
        within_tasks = numbers.groupby(given["task"], observed=True).var().mean()
        return bool(within_tasks < 0.8 * numbers.var())
    return bool(given.duplicated().sum() > 0.3 * given["task"].duplicated().sum())
