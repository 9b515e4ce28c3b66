"""Whether a question is a single choice, a multi-select or free text."""

import re
from collections import Counter
from collections.abc import Iterable

import pandas as pd

from crowdtell.schema.cells import parse_list

KINDS = ("single", "multi", "rating", "text")
INVITES_TEXT = re.compile(
    r"comment|feedback|expla|remark|notes?$|justif|rationale|why|free.?text|reason|other$", re.I
)
ONLY_TEXT = re.compile(r"(\w+[ _])?(comments?|feedback|remarks|free.?text)", re.I)
NOTES = re.compile(r"(\w+[ _])?notes?", re.I)
SAMPLE = 5_000
BAR = r"\|"
COMMA = r",(?![^()]*\))"  # outside brackets
INSEPARABLE_AFTER = 8  # answers


def infer_kind(question: str, cells: pd.Series, tasks: pd.Series, alone: bool) -> str:
    """The kind of a question, from its cells. `alone` says that the job asks nothing else."""
    counts = cells.value_counts()
    counts = counts[counts.index.str.strip() != ""].sort_index()
    if counts.empty:
        return "single"
    worded = "comment" in question.lower() or counts.index.str.contains(" ").any()
    if not alone and ONLY_TEXT.fullmatch(question) and worded:
        return "text"
    if not alone and NOTES.fullmatch(question) and counts.sum() < len(cells) / 2:
        return "text"  # few people leave one, and they may repeat a stock phrase
    counts = counts.iloc[:: 1 + len(counts) // SAMPLE]
    separator = find_separator(counts.index)
    if separator and _inseparable(counts, separator) and (cells != "").all():
        separator = None
    uses: Counter[str] = Counter()
    for cell, times in zip(counts.index, counts, strict=True):
        for label in read_set(cell, separator) if separator else [cell]:
            uses[label] += times
    if _reads_as_prose(question, uses, alone or separator == BAR) and not _agreed(cells, tasks):
        return "text"
    return "multi" if separator else "single"


def find_separator(distinct: Iterable[str], declared: bool = False) -> str | None:
    """A pattern for what joins the labels in these cells. `declared` says that something does."""
    cells = {cell.strip() for cell in distinct} - {""}
    if any("|" in cell or parse_list(cell) is not None for cell in cells):
        return BAR
    # Where options start with capitals, `Arts, crafts` is one of them.
    comma = COMMA + r"(?! [a-z])" * all(cell[0].isupper() for cell in cells)
    whole = {cell.casefold() for cell in cells}
    for separator in (";", "\n", comma):
        split = ([part.casefold() for part in _parts(cell, separator)] for cell in cells)
        joined = [parts for parts in split if len(parts) > 1]
        if joined and _are_sets(joined, whole, separator, declared):
            return separator
    return BAR if declared else None


def read_set(cell: str, separator: str) -> list[str]:
    return sorted(set(_parts(cell, separator)))


def _parts(cell: str, separator: str) -> list[str]:
    listed = parse_list(cell)
    parts = re.split(separator, cell) if listed is None else listed
    return [part.strip() for part in parts if part.strip()]


def _inseparable(counts: pd.Series, separator: str) -> bool:
    """Whether the parts, as of `A|B testing`, are often given and never in another combination."""
    if any(parse_list(cell) is not None for cell in counts.index):
        return False
    parts = [_parts(cell.casefold(), separator) for cell in counts.index]
    joined = counts[[len(each) > 1 for each in parts]]
    combinations = Counter(part for each in set(map(tuple, parts)) for part in each)
    return bool(joined.sum() >= INSEPARABLE_AFTER and max(combinations.values()) == 1)


def _are_sets(joined: list[list[str]], whole: set[str], separator: str, declared: bool) -> bool:
    """A label may hold a separator itself, as `Yes, clearly` does. Options recur on their own."""
    leading = {parts[0] for parts in joined}
    following = {part for parts in joined for part in parts[1:]}
    recurring = following & (leading | whole)
    if separator.startswith(COMMA):
        decimals = all(part.isdigit() for part in following) and max(map(len, joined)) == 2
        plausible = len(recurring) >= 0.6 * len(following) and (len(joined) > 1 or leading <= whole)
        return plausible and (declared or not decimals)
    tight = separator == ";" and not any(re.search(r"; |&#?\w+;", cell) for cell in whole)
    return declared or tight or len(recurring) >= 0.3 * len(following)


def _reads_as_prose(question: str, uses: Counter[str], alone: bool) -> bool:
    total = uses.total()
    if not total:
        return False
    unrepeated = sum(times == 1 for times in uses.values()) / total
    wordy = sum(len(label.split()) >= 3 or len(label) > 40 for label in uses) >= len(uses) / 2
    if alone:
        return total >= 8 and unrepeated > 0.8 and wordy
    if INVITES_TEXT.search(question):
        return unrepeated >= 0.3 or (wordy and len(uses) > 8)
    return unrepeated > 0.5 if wordy else total >= 8 and unrepeated > 0.8


def _agreed(cells: pd.Series, tasks: pd.Series) -> bool:
    """Whether workers on the same task often gave the same answer."""
    given = pd.DataFrame({"task": tasks, "cell": cells})[cells.str.strip() != ""]
    return bool(given.duplicated().sum() > 0.3 * given["task"].duplicated().sum())
