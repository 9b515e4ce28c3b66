"""Comparisons as users give them, made into rows of the answers table."""

import re

import numpy as np
import pandas as pd

from crowdtell.schema import InputError
from crowdtell.schema.kinds import is_report
from crowdtell.schema.strings import STR

from ...aggregators.pair.comparisons import SIDES, TIE, equal, item_codes
from ...encoding import codes, compact, rows_by
from ...phrases import count, some
from ..base import ITEMS_SHOWN, SHOWING

KIND, PROMPT = "pair", "prompt"
EVERYONE = "everyone"
_THING = r"(model|response|answer|option|item|output|system|text|image|candidate)?"
_WINS = r"(is)?(much|slightly)?(better|wins?|preferred)?"
SIDE_WORDS = {
    1: re.compile(rf"(left|first|{_THING}a|(?!1){_THING}1){_WINS}"),
    -1: re.compile(rf"(right|second|{_THING}b|(?!2){_THING}2){_WINS}"),
    0: re.compile(
        r"tie(d|both(bad|good)|inconsistent)?|draw|(about)?(the)?(same|equal)|neither"
        r"|both(are)?(equally)?(bad|good)?|equally(bad|good)|nopreference|cann?o?t(tell|decide)"
    ),
}
TYPICAL = 2000  # rows, from which a table is recognized


def arrange(answers: pd.DataFrame, notes: list[str]) -> pd.DataFrame:
    """Give comparisons their kind, an item or `tie` as their label, and a task for each pair."""
    if "left" not in answers and all(name in answers for name in ITEMS_SHOWN.values()):
        answers = answers.assign(**{side: answers[name] for side, name in ITEMS_SHOWN.items()})
        answers = answers.drop(columns=list(ITEMS_SHOWN.values()))
    declared = (
        _equal_to(answers["kind"], KIND) if "kind" in answers else np.zeros(len(answers), bool)
    )
    if missing := [name for name in (*SIDES, "label") if name not in answers]:
        if declared.any():
            raise InputError(f"comparisons need a column named {', '.join(missing)}")
        return answers
    marked = find_pairs(answers)
    if not marked.any():
        return answers
    pairs = _with_tasks(
        _with_choices(answers if marked.all() else answers[marked], notes).assign(kind=KIND), notes
    )
    if marked.all():
        return pairs
    others = answers[~marked].assign(**{SHOWING: 0})
    if "task" in others and others["task"].dtype != pairs["task"].dtype:
        others = others.astype({"task": pairs["task"].dtype})
    return pd.concat([pairs, others]).sort_index()


def find_pairs(answers: pd.DataFrame) -> np.ndarray:
    """The rows that are comparisons, by their kind or by their labels."""
    marked = _recognized(answers)
    return marked | _equal_to(answers["kind"], KIND) if "kind" in answers else marked


def _equal_to(column: pd.Series, text: str) -> np.ndarray:
    return (column == text).to_numpy(bool, na_value=False)


def read_choices(answers: pd.DataFrame, sides: bool = True) -> np.ndarray:
    """1 for the left item, -1 for the right, 0 for a tie, and NaN for any other label.

    A label names an item or a side. Where it could be either, as `A` can, the other labels decide.
    """
    label = answers["label"]
    left, right = (equal(label, answers[name]) for name in SIDES)
    by_item = np.where(left | right, left * 1.0 - right, np.nan)
    if (left | right).all():
        return by_item
    code, words = pd.factorize(label.map(str) if label.dtype == object else label)
    by_side = np.array([*map(_side, words), np.nan])[code]
    if sides and (abs(by_side) == 1).sum() > (left | right).sum():
        return by_side
    by_item[np.isnan(by_item) & (by_side == 0)] = 0
    rest = np.flatnonzero(np.isnan(by_item))
    label, *items = (_plain(answers[name].iloc[rest]) for name in ("label", *SIDES))
    names = _plain(pd.Series([x for name in SIDES for x in answers[name].unique() if len(rest)]))
    is_side = ~label.isin(names).to_numpy() & sides
    found = [*(equal(label, item) for item in items), is_side]
    by_item[rest] = np.select(found, [1, -1, by_side[rest]], np.nan)
    return by_item


def are_choices(answers: pd.DataFrame) -> bool:
    """Whether most labels choose an item. Ties do not count, or `same` and `different` would."""
    choices = read_choices(answers)
    only_ties = len(choices) and _equal_to(answers["label"], TIE).all()
    return bool(only_ties or (abs(choices) == 1).sum() > np.isnan(choices).sum())


def chosen_items(left: pd.Series, right: pd.Series, choices: np.ndarray) -> pd.Series:
    label = left.where(choices > 0, right)
    if not (choices == 0).any():
        return label
    worded = label if pd.api.types.is_string_dtype(label) else label.astype(object)
    return worded.mask(choices == 0, TIE)


def _side(label: object) -> float:
    letters = re.sub(r"[\W_]", "", str(label).casefold())
    return next((side for side, words in SIDE_WORDS.items() if words.fullmatch(letters)), np.nan)


def _plain(column: pd.Series) -> pd.Series:
    return column.astype(STR).str.strip().str.casefold()


def _blank(column: pd.Series) -> np.ndarray:
    return column.isna().to_numpy() | _equal_to(column, "")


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
    named = equal(label, pairs["left"]) | equal(label, pairs["right"]) | _equal_to(label, TIE)
    if named.all() and label.dtype == left.dtype == right.dtype != "category":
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
    if (unnamed := _equal_to(pairs["worker"], EVERYONE)).any():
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
