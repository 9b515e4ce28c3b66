"""Known labels, matched to the tasks and spellings of the answers."""

import re
from collections import defaultdict
from collections.abc import Hashable, Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from crowdtell.schema import InputError
from crowdtell.schema.columns import KNOWN
from crowdtell.schema.strings import STR

from ..encoding import codes
from ..kinds import KINDS
from ..phrases import count, some
from ..sets import SETS, distinct_labels
from .frames import as_frame
from .spelling import fold, label_order, near
from .values.sets import BAR, find_separator, read_set

Gold = pd.Series | pd.DataFrame | Mapping[Any, Any]
NUMBER = r"[-+]?\d*\.?\d+(e-?\d+)?"
Item = tuple[Hashable, ...]  # a task, and its question where there are several

SEVERAL = "tasks given more than one gold label"
UNCHOSEN = "labels that no one chose and that look misspelled or differently coded"


class GoldLabel(NamedTuple):
    """A gold label as an answer to one item: the parts that someone chose, and the others."""

    item: Item
    kind: str
    labels: list[Hashable]
    unknown: list[Hashable]

    def answers(self, adopted: dict[str, Hashable]) -> list:
        new = {adopted[fold(part)] for part in self.unknown if fold(part) in adopted}
        labels = sorted({*self.labels, *new}, key=label_order)
        if not KINDS[self.kind].takes_sets:
            return labels
        return [labels] if labels or not self.unknown else []


def match_gold(
    answers: pd.DataFrame, gold: Gold | None, notes: list[str]
) -> tuple[pd.Series, dict[Any, list]]:
    """The user's gold, over any that came with the answers; and the items that it gives several
    labels, as an attention check may have. What does not fit is named.
    """
    keys = [name for name in ("task", "question") if name in answers]
    matched: dict[Item, Any] = {}
    if KNOWN in answers:
        own = answers.loc[answers[KNOWN].notna(), [*keys, KNOWN]].rename(columns={KNOWN: "label"})
        matched |= _match(answers, own, keys, notes)
    if gold is not None:
        notes += getattr(gold, "attrs", {}).get("notes", [])
        matched |= _match(answers, _as_table(gold), keys, notes)
    several = {
        item if "question" in keys else item[0]: labels
        for item, labels in matched.items()
        if len(labels) > 1
    }
    matched = {item: labels[0] for item, labels in matched.items() if len(labels) == 1}
    if matched:
        notes.append(
            f"Used the gold labels of {count(len({item[0] for item in matched}), 'task')}."
        )
    index = pd.DataFrame(list(matched), columns=keys).set_index(keys).index
    known = pd.Series(np.fromiter(matched.values(), object), index, name="label")
    return known.infer_objects(), several


def _as_table(gold: Gold) -> pd.DataFrame:
    if (frame := as_frame(gold)) is not None:
        table = frame.reset_index(drop="task" in frame)
        if not {"task", "label"} <= set(table.columns):
            raise InputError("gold as a data frame needs the columns task and label")
        return table
    if not isinstance(gold, pd.Series | Mapping):
        raise InputError("gold must be a Series of labels by task; read_gold makes one from a file")
    labels = pd.Series(gold)
    return labels.rename_axis(["task", "question"][: labels.index.nlevels]).reset_index(
        name="label"
    )


def _match(
    answers: pd.DataFrame, gold: pd.DataFrame, keys: list[str], notes: list[str]
) -> dict[Item, Any]:
    gold = gold[gold["label"].notna()]
    if gold.empty:
        return {}
    options = _options(answers)
    if len(keys) == 1 and "question" in gold and not gold["task"].is_unique:
        gold = _about_the_question(gold, options[()])
    ids = [task_id(task) for task in gold["task"]]
    asked = _asked(answers, set(ids), keys)
    texts = {label for label in gold["label"] if isinstance(label, str)}
    separator = find_separator(texts, declared=True) or BAR
    questions = gold["question"] if "question" in gold and len(keys) > 1 else [None] * len(gold)
    by_question: dict[Item, list[GoldLabel]] = defaultdict(list)
    unused: dict[str, list] = defaultdict(list)
    for task, question, label in zip(ids, questions, gold["label"], strict=True):
        items = [(item, kind) for item, kind in asked[task] if _asks(item, question)]
        readings = [_read(label, item, kind, separator, options[item[1:]]) for item, kind in items]
        if len(readings) > 1:  # with no question named, the label has to say which is meant
            readings = [reading for reading in readings if reading.labels]
            readings = [each for each in readings if not KINDS[each.kind].verbatim] or readings
        if len(readings) > 1:
            unused["tasks that ask several questions, as it names none"].append(task)
        elif readings:
            by_question[readings[0].item[1:]].append(readings[0])
        elif not items:
            unused["tasks that no one answered"].append(f"{task}: {question}" if question else task)
        elif fold(label):
            unused[UNCHOSEN].append(label)
    found: dict[Item, list] = defaultdict(list)
    for key, readings in by_question.items():
        adopted = _adopt(readings, options[key])
        if adopted:
            notes.append(f"Used gold labels that no one chose: {some(adopted.values(), 10)}.")
        for reading in readings:
            found[reading.item] += reading.answers(adopted)
            unused[UNCHOSEN] += [part for part in reading.unknown if fold(part) not in adopted]
    conflicting = {item for item, labels in found.items() if any(x != labels[0] for x in labels)}
    unused[SEVERAL] += [item[0] for item in found if item in conflicting]
    for reason, values in unused.items():
        if distinct := dict.fromkeys(map(str, values)):
            notes.append(f"Did not use the gold for {reason}: {some(distinct, 10)}.")
    return {
        item: labels if item in conflicting else labels[:1]
        for item, labels in found.items()
        if labels
    }


def _about_the_question(gold: pd.DataFrame, known: dict[str, Hashable]) -> pd.DataFrame:
    """Of gold with several columns, such as a task's text and its label, the one that was asked."""
    parts = gold["label"].map(lambda label: _labels(label, BAR, split=True))
    fits = parts.map(lambda labels: any(fold(label) in known for label in labels))
    return gold[gold["question"] == fits.groupby(gold["question"], sort=False).sum().idxmax()]


def _adopt(readings: list[GoldLabel], known: dict[str, Hashable]) -> dict[str, Hashable]:
    """Gold labels that the whole crowd missed, as against typos or another coding of its labels."""
    unknown = [part for reading in readings for part in reading.unknown]
    if not unknown or len(unknown) > max(1, sum(len(reading.labels) for reading in readings)):
        return {}
    misspellings = {key for text in known for key in near(fold(text))}
    numeric = all(re.fullmatch(NUMBER, text) for text in known)
    typed = not any(isinstance(label, str) for label in known.values())
    adopted: dict[str, Hashable] = {}
    for part in sorted(unknown, key=str):
        text = fold(part)
        if misspellings.isdisjoint(near(text)) and bool(re.fullmatch(NUMBER, text)) == numeric:
            adopted.setdefault(text, _number(text) if typed and numeric else str(part).strip())
    return adopted


def _number(text: str) -> int | float:
    return int(text) if text.lstrip("-").isdigit() else float(text)


def _asks(item: Item, question: object) -> bool:
    return question is None or question == "" or fold(question) == fold(item[1])


def _read(
    label: Any, item: Item, kind: str, separator: str, known: dict[str, Hashable]
) -> GoldLabel:
    if KINDS[kind].verbatim:
        return GoldLabel(item, kind, [label] if fold(label) else [], [])
    whole = isinstance(label, str) and fold(label) in known
    given = [label] if whole else _labels(label, separator, KINDS[kind].takes_sets)
    if not whole and all(fold(part) in known for part in str(label).split("|")):
        given = str(label).split("|")
    labels = {known.get(fold(x, True), known[fold(x)]) for x in given if fold(x) in known}
    unknown = [part for part in given if fold(part) not in known]
    if KINDS[kind].ordered and len(unknown) == 1 and re.fullmatch(NUMBER, fold(unknown[0])):
        # A true value may lie between the points that workers chose.
        worded = isinstance(next(iter(known.values())), str)
        return GoldLabel(item, kind, [fold(unknown[0]) if worded else float(unknown[0])], [])
    return GoldLabel(item, kind, sorted(labels, key=label_order), unknown)


def _labels(label: Any, separator: str, split: bool) -> list:
    if isinstance(label, SETS):
        return list(label)
    if split and isinstance(label, str):
        return read_set(label, separator)
    return [label] if fold(label) else []


def task_id(task: object) -> str:
    return fold(task) if isinstance(task, float) else str(task).strip()


def _asked(
    answers: pd.DataFrame, ids: set[str], keys: list[str]
) -> dict[str, list[tuple[Item, str]]]:
    """For each of these tasks, its items and their kinds."""
    task, tasks = codes(answers["task"], sort=False)
    text = tasks.map(task_id) if tasks.dtype.kind == "f" else tasks.astype(STR).str.strip()
    rows = answers.loc[text.isin(ids)[task], [*keys, "kind"]].drop_duplicates(keys)
    asked = defaultdict(list)
    for *item, kind in rows.itertuples(index=False):
        asked[task_id(item[0])].append((tuple(item), kind))
    return asked


def _options(answers: pd.DataFrame) -> dict[Item, dict[str, Hashable]]:
    """For each question, the labels that someone chose, by spelling with and without case."""
    label_codes, distinct = distinct_labels(answers["label"])
    groups = answers.groupby("question").indices if "question" in answers else {None: slice(None)}
    options: dict[Item, dict[str, Hashable]] = {}
    for question, rows in groups.items():
        values = (distinct[code] for code in pd.unique(label_codes[rows]))
        labels = (x for value in values for x in (value if isinstance(value, tuple) else [value]))
        cased = {fold(label, keep_case=True): label for label in labels}
        folded = {fold(spelling): label for spelling, label in cased.items()}
        options[() if question is None else (question,)] = folded | cased
    return options
