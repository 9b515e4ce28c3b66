"""Columns that draw on the same labels, as those of several workers or several tasks do."""

import re
from collections import Counter
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from ...preparation.self_report import SELF_REPORT
from ...preparation.spelling import fold
from ..cells import as_text, filled
from ..columns import Agreement, label_codes
from ..names import AN_ID, PERSONAL, RATER, is_bookkeeping, is_summary, plain, words
from ..source import Source

MOST_CELLS = 200_000  # that are looked at
NO_ANSWER = {
    "na",
    "n/a",
    "#n/a",
    "nan",
    "null",
    "*",
    ".",
    "-",
    "--",
    "?",
    "_",
    "<na>",
}  # for no answer
NO_WORKERS = {"label", "answer", "score", "text", "notes", "comment", "comments", "name", "n"}
A_WORKER = re.compile(rf"{RATER}|expert|reader|participant|respondent|^[wr][\W_]?\d+$", re.I)
AN_ANSWER = re.compile(r"(label|ann|anno|annotation|rating|vote|judge?ment|human)\D{0,2}\d+", re.I)
A_QUESTION = re.compile(
    r"^(is|has|was|can|does|contains) |\?"
    r"|\w{3}(ness|ity|[ae]nc[ey]|acy|[st]ion|ment|ism|ive|ful|ous|ic|able|ing|ate)\b"
    r"|\b(anger|joy|fear|disgust|surprise|hate|insult|threat|obscene|grammar|overall|spam|topic)\b"
)
NUMBERED_QUESTION = re.compile(
    r"(label|rating|score|answer|response|class|category|tag|topic|aspect|criterion|feature"
    r"|dim|dimension|question|item|var|[qvxy])[\W_]*\d+",
    re.I,
)
GENERIC_ANSWER = re.compile(r"-?[\d.]+|yes|no|y|n|true|false")  # that any question may have
NEVER_OUTVOTED_AFTER = 8  # times that a typical column is


@dataclass
class Family:
    """`cells` are labels without case or spaces, with "" for none. They may be a sample of rows."""

    names: list[str]
    cells: np.ndarray

    @cached_property
    def codes(self) -> np.ndarray:
        return label_codes(pd.Series(self.cells.ravel(), dtype=object)).reshape(self.cells.shape)

    def agreement(self, across: bool = True) -> Agreement:
        """Within rows, or else within columns."""
        return Agreement.of(
            np.indices(self.codes.shape)[0 if across else 1].ravel(), self.codes.ravel()
        )

    def only(self, names: list[str]) -> "Family":
        return Family(names, self.cells[:, pd.Index(self.names).get_indexer(pd.Index(names))])

    @property
    def named(self) -> bool:
        """Whether the names say that these are workers."""
        return all(A_WORKER.search(x) or AN_ANSWER.fullmatch(x) for x in self.names)

    @property
    def question_like(self) -> float:
        """The share of names that sound like something asked, apart from the words all have."""
        worded = [[*words(name), "?"] if "?" in name else words(name) for name in self.names]
        shared = set(worded[0]).intersection(*worded) - {"is", "has", "?"}
        own = (" ".join(word for word in each if word not in shared) for each in worded)
        return 0 if self.named else float(np.mean([bool(A_QUESTION.search(x)) for x in own]))

    def may_be_numbered_questions(self) -> bool:
        """In `label1, label2`, related questions agree just as workers do. What shows workers is
        agreement, together with skipped tasks or with labels that suit only one question."""
        if not all(map(NUMBERED_QUESTION.fullmatch, self.names)):
            return False
        labels = set(self.cells.ravel()) - {""}
        skipped = len(labels) > 1 and (self.cells == "").mean() > 0.1
        generic = all(map(GENERIC_ANSWER.fullmatch, labels))
        return (generic and not skipped) or self.agreement().doubtful

    def series(self) -> list[list[str]]:
        """The parts of a family such as `ann_mood, bob_mood, ann_topic, bob_topic` or `A1 … E5`."""
        numbered = pd.Series(self.names).str.extract(r"^(\D+)\d{1,3}$")[0]
        split = pd.Series(self.names).str.extract(r"^(.+)[_. ](.+)$")
        crossed = split.notna().all(axis=None) and split.nunique().prod() == len(split)
        for key in (numbered, *([split[1], split[0]] if crossed else [])):
            groups = [x for x in pd.Series(self.names).groupby(key).agg(list) if len(x) > 1]
            if len(groups) > 1:
                return groups
        return []

    def summaries(self) -> list[str]:
        """The columns that are the others' majority, mean or sum."""
        if not 2 < len(self.names) <= 50 or self.named:
            return []
        cells, given = self.cells[:2000], self.cells[:2000] != ""
        exact = pd.factorize(cells.ravel())[0].reshape(cells.shape)
        same = exact[:, :, None] == exact[:, None, :]
        votes = same.sum(axis=2) * given
        best_other = (votes[:, None, :] * ~same).max(axis=2)
        outvoted = (given & (best_other >= votes)).sum(axis=0)
        found = (outvoted == 0) & (np.median(outvoted) >= NEVER_OUTVOTED_AFTER)
        numbers = self._numbers()[:2000]
        others = np.nansum(numbers, axis=1, keepdims=True) - numbers
        contested = (votes.max(axis=1) < given.sum(axis=1)).sum() >= NEVER_OUTVOTED_AFTER
        for figure in (others, others / (given.sum(axis=1, keepdims=True) - 1).clip(1)):
            found |= contested & ((abs(numbers - figure) < 0.051).mean(axis=0) > 0.98)
        return np.array(self.names)[found & (given.mean(axis=0) > 0.9)].tolist()

    def are_tallies(self) -> bool:
        """A column for each label, adding up to much the same number of votes in every row."""
        votes = self._numbers()
        if len(votes) < 4 or not (votes >= 0).all() or votes.min() > 0 or votes.max() < 2:
            return False
        return bool(votes.sum(axis=1).var() < 0.25 * votes.var(axis=0).sum())

    def _numbers(self) -> np.ndarray:
        numbers = pd.to_numeric(pd.Series(self.cells.ravel()), errors="coerce")
        return numbers.where(numbers.abs() < 1e100).to_numpy(float).reshape(self.cells.shape)


class Families:
    """The families among a table's columns that may hold answers. `every` has all of those."""

    def __init__(self, source: Source, besides: str | None = None) -> None:
        taken = source.reserved_columns() | {besides or "", *source.objects}
        names = [name for name in source.table.columns if name not in taken and _may_answer(name)]
        every = sample(source.table[names], source.options.listed("missing"))
        names = [x for x, cells in zip(names, every.cells.T, strict=True) if not _are_lists(cells)]
        self.every = every.only(names)
        unseen = [x for x, cells in zip(names, self.every.cells.T, strict=True) if not cells.any()]
        rare = [name for name in unseen if len(source.table) > len(self.every.cells)]
        rare = [name for name in rare if filled(source.table[name]).any()]
        self.found = [self._completed(group, rare) for group in alike(self.every)]

    def _completed(self, group: list[str], rare: list[str]) -> Family:
        """With any numbered column whose labels are its own; or only those named as workers."""
        stems = {re.sub(r"\d+", "", name) for name in group}
        names = [x for x in self.every.names if re.sub(r"\d+", "", x) in stems or x in rare]
        named = [name for name in names if A_WORKER.search(name) or AN_ANSWER.fullmatch(name)]
        return self.every.only(named if len(named) > max(1, len(names) / 2) else names)


def sample(table: pd.DataFrame, missing: list[str] | None = None) -> Family:
    step = 1 + len(table) * len(table.columns) // MOST_CELLS
    cells = table.iloc[:: min(step, 1 + len(table) // 500)].to_numpy(object)
    codes, distinct = pd.factorize(cells.ravel())
    none = NO_ANSWER | set(map(fold, missing or ()))
    folded = (fold(as_text(cell)) for cell in distinct)
    labels = ["" if label in none else label for label in folded]
    return Family(
        table.columns.tolist(), np.array([*labels, ""], object)[codes].reshape(cells.shape)
    )


def alike(family: Family) -> list[list[str]]:
    """Groups of columns that are linked by shared labels, the largest first."""
    codes, cells = pd.factorize(family.cells.ravel())
    known: dict[str, int] = {}
    parts = [[known.setdefault(x, len(known)) for x in label_parts(cell)] for cell in cells]
    if not known:
        return []
    ends = np.cumsum([0, *map(len, parts)])
    labels = sparse.csr_array(
        (np.ones(ends[-1]), np.concatenate(parts), ends), (len(cells), len(known))
    )
    column = np.indices(family.cells.shape)[1].ravel()
    uses = sparse.csr_array((np.ones(len(codes)), (column, codes))) @ labels
    given, variety = uses.sum(axis=1), (uses > 0).sum(axis=1)
    shared = (uses > 0).sum(axis=0) > 1  # by label, whether several columns have it
    members = np.flatnonzero((uses @ shared >= given / 4) & (given > 0))
    graph = sparse.block_array([[None, uses[members]], [uses[members].T, None]])
    component = connected_components(graph)[1][: len(members)]
    groups = []
    for number, _ in Counter(component).most_common():
        own = members[component == number]
        # A count of words may share some numbers with a scale, but has many more.
        usual = variety[own] <= 3 * np.median(variety[own]) + 3
        own = own[usual | (given[own] > 3 * np.median(given[own]))]
        if len(own) > 1:
            groups.append([family.names[at] for at in own])
    return groups


def label_parts(cell: str) -> list[str]:
    if re.fullmatch(r"-?\d*\.\d+|-?\d{2,3}", cell):  # scores seldom recur exactly
        return ["a score" if "." in cell else cell[:-1] + "x"]
    return [label for part in re.split(r"[|;,]", cell) if (label := part.strip(" []'\""))]


def _are_lists(cells: np.ndarray) -> bool:
    """Of several answers each, and no sets of labels: they hold objects, or a label twice."""
    joined = [cell for cell in cells[:50] if cell[:1] in ("[", "{")]
    parts = map(label_parts, joined)
    return any("{" in cell[:2] for cell in joined) or any(len(set(x)) < len(x) for x in parts)


def _may_answer(name: str) -> bool:
    if is_bookkeeping(name) or is_summary(name) or plain(name) in NO_WORKERS or name[0] == ":":
        return False
    return not (AN_ID.search(name) or PERSONAL.search(name) or SELF_REPORT.search(name))
