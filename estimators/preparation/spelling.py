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


def merge_spellings(answers: pd.DataFrame, notes: list[str]) -> pd.DataFrame:
    """Give labels that differ only in case or outer spaces their commonest spelling."""
    codes, distinct = distinct_labels(answers["label"])
    uses = count_labels(codes, distinct)
    # Questions keep their own spellings, so `No` in one does not respell `no` in another.
    if "question" in answers and len({fold(label) for label in uses}) < len(uses):
        merged = answers["label"].to_numpy(object, copy=True)
        for rows in rows_by(answers, "question").values():
            said: list[str] = []
            merged[rows] = merge_spellings(answers[["label"]].take(rows), said)["label"]
            notes += [note for note in said if note not in notes]
        return answers.assign(label=pd.Series(merged).infer_objects())
    spelling = _commonest(uses, notes)
    _point_out_typos(uses, spelling, notes)
    merging = len(set(spelling.values())) < len(uses)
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


def fold(label: object) -> str:
    """What is left of a label without case, outer spaces or type."""
    whole = isinstance(label, float) and label.is_integer()
    return f"{label:.0f}" if whole else normalize("NFC", str(label)).strip().casefold()


def label_order(label: object) -> tuple[bool, object]:
    return (False, label) if isinstance(label, int | float | np.number) else (True, str(label))


def _commonest(uses: Counter[Hashable], notes: list[str]) -> dict[Hashable, Hashable]:
    alike = defaultdict(list)
    for label in sorted(uses, key=lambda x: (-uses[x], str(x) != str(x).strip(), repr(x))):
        alike[fold(label)].append(label)
    merges = [
        f"{', '.join(map(quote, others))} into {quote(usual)}"
        for usual, *others in alike.values()
        if others
    ]
    if merges:
        notes.append(f"Merged labels that differ only in case or spaces: {first(merges, 8, '; ')}.")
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
        kin = [commonest.setdefault(key, label) for key in sorted(near(fold(label)))]
        usual = max(kin, key=totals.__getitem__, default=label)
        if totals[usual] >= RARER_BY * totals[label]:
            typos.append(f"{quote(label)} ({count(totals[label], 'time')}) is like {quote(usual)}")
    if typos:
        notes.append(f"Kept rare labels that may be misspelled: {first(typos, 8, '; ')}.")


def near(text: str) -> set[str]:
    """Two labels one slip of the hand apart share one of these. Numbers have no slips."""
    if re.fullmatch(r"-?\d+(\.0+)?", text):
        return {text.partition(".")[0]}
    if re.fullmatch(r"-?\d*[.,]\d+", text):
        return set()
    letters = re.sub(r"[\W_]+", "", text)
    if not 2 <= len(letters) <= LONGEST_TYPO:
        return set()
    slips = {letters[:at] + letters[at + 1 :] for at, c in enumerate(letters) if c.isalpha()}
    return {letters} | {slip for slip in slips if len(slip) >= 2}
