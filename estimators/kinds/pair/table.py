"""Comparisons as users give them, made into rows of the answers table."""

import numpy as np
import pandas as pd

from crowdtell.schema import InputError
from crowdtell.schema.kinds import is_report
from crowdtell.schema.strings import STR

from ...aggregators.pair.comparisons import SIDES, TIE, equal, item_codes
from ...encoding import codes, compact, rows_by
from ...phrases import count, some
from ..base import ITEMS_SHOWN, SHOWING
from .choices import are_choices, chosen_items, equal_to, read_choices

KIND, PROMPT = "pair", "prompt"
EVERYONE = "everyone"
TYPICAL = 2000  # rows, from which a table is recognized


def arrange(answers: pd.DataFrame, notes: list[str]) -> pd.DataFrame:
    """Give comparisons their kind, an item or `tie` as their label, and a task for each pair."""
    if "left" not in answers and all(name in answers for name in ITEMS_SHOWN.values()):
        answers = answers.assign(**{side: answers[name] for side, name in ITEMS_SHOWN.items()})
        answers = answers.drop(columns=list(ITEMS_SHOWN.values()))
    declared = (
        equal_to(answers["kind"], KIND) if "kind" in answers else np.zeros(len(answers), bool)
    )
    if missing := [name for name in (*SIDES, "label") if name not in answers]:
        if declared.any():
            raise InputError(f"comparisons need a column named {', '.join(missing)}")
        return answers
    marked = find_pairs(answers)
    if not marked.any():
        return answers
    pairs = _with_choices(answers if marked.all() else answers[marked], notes)
    pairs = _with_tasks(pairs.assign(kind=KIND), notes)
    if marked.all():
        return pairs
    others = answers[~marked].assign(**{SHOWING: 0})
    if "task" in others and others["task"].dtype != pairs["task"].dtype:
        others = others.astype({"task": pairs["task"].dtype})
    return pd.concat([pairs, others]).sort_index()


def find_pairs(answers: pd.DataFrame) -> np.ndarray:
    """The rows that are comparisons, by their kind or by their labels."""
    marked = _recognized(answers)
    return marked | equal_to(answers["kind"], KIND) if "kind" in answers else marked


def _blank(column: pd.Series) -> np.ndarray:
    return column.isna().to_numpy() | equal_to(column, "")


def _recognized(answers: pd.DataFrame) -> np.ndarray:
    """The rows of questions with no kind, most of whose labels choose between the two items."""
    marked = _blank(answers["kind"]) if "kind" in answers else np.ones(len(answers), bool)
    several = "question" in answers
    for rows in rows_by(answers, "question").values() if several else [np.arange(len(answers))]:
        sample = answers.iloc[rows[:: 1 + len(rows) // TYPICAL]]
        marked[rows] &= are_choices(sample[~_blank(sample["label"])])
    return marked


def _with_choices(pairs: pd.DataFrame, notes: list[str]) -> pd.DataFrame:
    left, right = (pairs[name] for name in SIDES)
    for rows, why in (
        (_blank(left) | _blank(right), "with fewer than two items"),
        (equal(left, right) & ~_blank(left), "of an item with itself"),
        (_blank(pairs["label"]) & ~_blank(left) & ~_blank(right), "with no answer"),
    ):
        if rows.any():
            notes.append(f"Skipped {count(rows.sum(), 'comparison')} {why}.")
            pairs = pairs.drop(left.index[rows], errors="ignore")
    if pairs.empty:
        raise InputError(" ".join(["there are no answers.", *notes]).removesuffix("."))
    label = pairs["label"]
    named = equal(label, pairs["left"]) | equal(label, pairs["right"]) | equal_to(label, TIE)
    one_type = label.dtype == left.dtype == right.dtype
    if named.all() and one_type and label.dtype != "category":
        return pairs
    choices = read_choices(pairs)
    if (unread := np.isnan(choices)).any():
        labels = pairs["label"][unread].map(str)
        if len(unknown := labels[~labels.map(is_report)]):
            raise InputError(
                f"a comparison's label must be one of its two items, left, right or {TIE}, "
                f"unlike {count(len(unknown), 'label')}: {some(unknown.unique())}"
            )
        notes.append(f"Skipped {count(unread.sum(), 'comparison')} that did not display.")
        pairs, choices = pairs[~unread], choices[~unread]
    left, right = (_uncategorized(pairs[name]) for name in SIDES)
    return pairs.assign(left=left, right=right, label=chosen_items(left, right, choices))


def _uncategorized(column: pd.Series) -> pd.Series:
    categorical = isinstance(column.dtype, pd.CategoricalDtype)
    return column.astype(column.cat.categories.dtype) if categorical else column


def _with_tasks(pairs: pd.DataFrame, notes: list[str]) -> pd.DataFrame:
    """A task is one pair. Where the user's holds several, it is their prompt."""
    pair, title, in_order = _titles(pairs)
    if PROMPT in pairs:
        own = (pairs[PROMPT].astype(STR) + ": " + title).mask(_blank(pairs[PROMPT]), title)
    else:
        own = title
    task = pairs.get("task", own)
    untitled = _blank(task) | equal(task, own) if "task" in pairs else np.ones(len(task), bool)
    if untitled.all():
        task = own
    else:
        task = task.astype(STR).mask(untitled, own) if untitled.any() else task
        code, tasks = codes(task, sort=False)
        if len(pd.unique(code * len(pairs) + pair)) > len(tasks):
            pairs = pairs if PROMPT in pairs else pairs.assign(**{PROMPT: task})
            task = (task.astype(STR) + ": " + title).mask(untitled, own)
    if "worker" not in pairs:
        pairs = pairs.assign(worker=EVERYONE)
    if (unnamed := equal_to(pairs["worker"], EVERYONE)).any():
        notes.append("The comparisons name no workers, so they were taken as one worker's.")
    # The same task with its sides swapped is a new showing. Without a task, every row is one.
    showing = np.where(untitled | unnamed, np.arange(len(pairs)), in_order)
    return pairs.assign(task=task, **{SHOWING: showing})


def _titles(pairs: pd.DataFrame) -> tuple[np.ndarray, pd.Series, np.ndarray]:
    """By row: a code for its two items, their name together, and whether they are shown sorted."""
    left, right, items = item_codes(pairs)
    size, names = len(items), items.map(str).astype(STR)
    pair, keys = compact(np.minimum(left, right) * size + np.maximum(left, right), size**2)
    titles = names[keys // size] + " vs " + names[keys % size]
    if names.str.contains("vs", regex=False).any() and titles.has_duplicates:
        titles = titles + " #" + pd.RangeIndex(len(titles)).astype(STR)
    return pair, pd.Series(titles.take(pair), pairs.index), left < right
