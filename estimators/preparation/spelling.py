"""Labels that are one label, or might be."""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable
from unicodedata import normalize

import numpy as np
import pandas as pd

from ..encoding import rows_by
from ..phrases import count, first, quote
from ..sets import count_labels, distinct_labels

RARER_BY = 3
LONGEST_TYPO = 60
CASE_SENSITIVE = "case_sensitive"  # a key of the answers' `attrs`
OTHER_WIDTH = re.compile("[\u3000\uff01-\uffee]+")
WHOLE_NUMBER = re.compile(r"(-?\d+)\.0+")


def merge_spellings(
    answers: pd.DataFrame, notes: list[str], keep_case: bool = False
) -> pd.DataFrame:
    """Give labels that `fold` takes for one their commonest spelling, and sort each set."""
    codes, distinct = distinct_labels(answers["label"])
    uses = count_labels(codes, distinct)
    merging = len({fold(label, keep_case) for label in uses}) < len(uses)
    # Questions keep their own spellings, so `No` in one does not respell `no` in another.
    if "question" in answers and merging:
        merged = answers["label"].to_numpy(object, copy=True)
        for rows in rows_by(answers, "question").values():
            said: list[str] = []
            merged[rows] = merge_spellings(answers[["label"]].take(rows), said, keep_case)["label"]
            notes += [note for note in said if note not in notes]
        return answers.assign(label=pd.Series(merged, answers.index).infer_objects())
    spelling = _commonest(uses, notes, keep_case)
    _point_out_typos(uses, spelling, notes)
    if merging or any(isinstance(value, tuple) for value in distinct):
        respelled = (
            sorted({spelling[label] for label in value}, key=label_order)
            if isinstance(value, tuple)
            else spelling[value]
            for value in distinct
        )
        labels = pd.Series(np.fromiter(respelled, object)).infer_objects()
        answers = answers.assign(label=labels.array.take(codes))
    return answers


def fold(label: object, keep_case: bool = False) -> str:
    """What is left of a label without case, outer spaces, full-width forms, `.0` or type."""
    if isinstance(label, float) and label.is_integer():
        return f"{label:.0f}"
    text = str(label)
    if not text.isascii():  # NFKC of the whole text would also make x² into x2
        text = normalize("NFC", OTHER_WIDTH.sub(lambda run: normalize("NFKC", run[0]), text))
    text = text.strip()
    if whole := WHOLE_NUMBER.fullmatch(text):
        return whole[1]
    return text if keep_case else text.casefold()


def label_order(label: object) -> tuple[bool, object]:
    return (False, label) if isinstance(label, int | float | np.number) else (True, str(label))


def _commonest(
    uses: Counter[Hashable], notes: list[str], keep_case: bool
) -> dict[Hashable, Hashable]:
    def preference(label: Hashable) -> tuple:
        return fold(label, keep_case=True) != str(label), -uses[label], repr(label)

    alike = defaultdict(list)
    for label in sorted(uses, key=preference):
        alike[fold(label, keep_case)].append(label)
    merges = [
        f"{', '.join(map(quote, others))} into {quote(usual)}"
        for usual, *others in alike.values()
        if others
    ]
    if merges:
        notes.append(f"Merged spellings of one label: {first(merges, 8, '; ')}.")
    if any(len({fold(label, True) for label in labels}) > 1 for labels in alike.values()):
        notes.append("If letter case tells labels apart, pass --case-sensitive.")
    return {label: labels[0] for labels in alike.values() for label in labels}


def _point_out_typos(
    uses: Counter[Hashable], spelling: dict[Hashable, Hashable], notes: list[str]
) -> None:
    totals: Counter[Hashable] = Counter()
    for label, times in uses.items():
        totals[spelling[label]] += times
    commonest: dict[str, Hashable] = {}
    typos = []
    for label in sorted(totals, key=lambda x: (-totals[x], str(x))):
        similar = [commonest.setdefault(key, label) for key in sorted(near(fold(label)))]
        usual = max(similar, key=totals.__getitem__, default=label)
        if totals[usual] >= RARER_BY * totals[label] and fold(usual) != fold(label):
            typos.append(f"{quote(label)} ({count(totals[label], 'time')}) is like {quote(usual)}")
    if typos:
        notes.append(f"Kept rare labels that may be misspelled: {first(typos, 8, '; ')}.")


def near(text: str) -> set[str]:
    """The text's deletion neighborhood, which two labels a typo apart share. Numbers have none."""
    if re.fullmatch(r"-?\d+([.,]\d+)?", text):
        return set()
    letters = re.sub(r"[\W_]+", "", text)
    if not 2 <= len(letters) <= LONGEST_TYPO:
        return set()
    deletions = {letters[:at] + letters[at + 1 :] for at, c in enumerate(letters) if c.isalpha()}
    return {letters} | {each for each in deletions if len(each) >= 2}
