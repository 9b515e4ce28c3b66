"""A row for each task and a column for each worker, or the other way round."""

import re
from collections import Counter

import pandas as pd

from crowdtell.schema import InputError
from crowdtell.schema.columns import KNOWN
from crowdtell.schema.strings import STR, is_str

from ...phrases import count, quote, some
from ..names import PERSONAL, USUAL, is_bookkeeping, plain, stem
from ..source import Source
from .content import keep_content
from .fields import stack

NOT_WORKERS = {
    *("label", "answer", "majority", "majorityvote", "consensus", "final", "finallabel"),
    *("agreement", "confidence", "difficulty", "mean", "median", "average", "sd", "sum", "total"),
    *("count", "score", "text", "notes", "comment", "comments", *PERSONAL),
}
TASK_STEMS = {"q", "question", "image", "img", "tweet", "trial", *USUAL["task"]}
AUTHORITIES = ("expert", "reference", "adjudicat")
ROW = "row number"
FOOTER = r"(?i)\s*((grand )?totals?|sum|mean|average):?\s*"


def read_wide(source: Source, task: str | None, worker: str | None) -> pd.DataFrame | None:
    """The answers, or None where the table does not look wide."""
    insist = source.options.wide
    task, worker = _orient(source, task, worker)
    table = source.table
    down, across = ("worker", "task") if worker else ("task", "worker")
    key = worker or task or str(table.columns[0])
    named = {"question": source.column("question", "question"), KNOWN: source.column("gold_column")}
    context = {role: name for role, name in named.items() if name and name != key}
    others = [name for name in table.columns if name != key and name not in context.values()]
    if any(not is_str(table[name]) for name in table):
        return None
    names = source.chosen(others) or _answer_columns(table[others], insist, of_workers=not worker)
    ids = table[[key, *([context["question"]] if "question" in context else [])]]
    headless = (
        not (task or worker)
        and key != "(column 1)"
        and table[names[:20]].isin(names).any(axis=None)
    )
    long = ids.duplicated().mean() > 0.3
    if not names or (not insist and (len(names) < 2 or long or headless)):
        return None
    unique = len(table) > 2 and table[key].is_unique
    if not (task or worker or unique) and key in _answer_columns(table, insist=False):
        if not insist:
            return None
        names, key = [key, *names], ROW
        table = table.assign(**{key: (table.index + 1).astype(STR)})
    if not insist:
        _refuse_lookalikes(table[names])
    source.table = table
    footer = table[key].str.fullmatch(FOOTER)[::-1].cummin()[::-1]
    source.skip(footer, "of totals")
    table = source.table
    rows = pd.DataFrame({role: table[name] for role, name in ({down: key} | context).items()})
    answers = stack(rows, _whole_numbers(table[names]), into=across, keep_empty=False)
    _question_na(source, answers["label"], cells=table[names].size)
    source.integers = frozenset([down] if key in source.integers else [])
    source.layout = (
        f"a wide table, {down} from {quote(key)}, "
        f"with {count(len(names), across)} in the columns {some(names, 3)}"
    )
    if not worker:
        shown = keep_content(source, key, names)
        others = [name for name in others if name not in shown]
        source.notes += [
            f"Took {quote(name)} for a worker; if it holds gold, pass --gold-column {name!r}."
            for name in names
            if plain(name).startswith(AUTHORITIES)
        ]
    if unused := [name for name in others if name not in names]:
        source.notes.append(f"Columns not used: {some(unused, 8)}; --label chooses the columns.")
    return answers


def _orient(source: Source, task: str | None, worker: str | None) -> tuple[str | None, str | None]:
    """The column that names the rows, as their task or their worker."""
    table, options = source.table, source.options
    stems, first = [stem(name) for name in table.columns], str(table.columns[0])
    if worker:
        raters = sum(name in USUAL["worker"] for name in stems) > 2  # `subject, rater1, rater2`
        return (worker, None) if raters else (task, worker)
    if options.wide or options.task:
        return task, None
    if not task and plain(first) in USUAL["submitted_at"]:  # a form's anonymous responses
        source.table = table.assign(**{ROW: (table.index + 1).astype(STR)})
        return None, source.find("name", "your name") or ROW
    if sum(name in TASK_STEMS for name in stems[1:]) > 2 and stems[0] not in TASK_STEMS:
        return None, first  # `name, q1, q2, q3`
    return task, None


def _refuse_lookalikes(fields: pd.DataFrame) -> None:
    names = some(fields.columns, 3)
    if len({re.sub(r" \(\d+\)$", "", name) for name in fields.columns}) == 1:
        raise InputError(
            f"the columns {names} have the same name; keep the one header row that tells them "
            "apart, or pass --wide if each is a worker"
        )
    if _are_tallies(fields):
        raise InputError(
            f"{names} look like counts of votes, which do not say who gave them; use the export "
            "with each worker's answers, or pass --wide if these columns are workers"
        )


def _are_tallies(fields: pd.DataFrame) -> bool:
    """A column for each label, adding up to the same number of votes in every row."""
    head = fields.head(200)
    if len(head) < 4 or not all(cells.str.fullmatch(r"\d{1,6}").all() for _, cells in head.items()):
        return False
    votes = head.astype(int)
    varied = len(votes.drop_duplicates()) > 2 and votes.to_numpy().max() > 1
    return bool(varied and votes.to_numpy().min() == 0 and votes.sum(axis=1).nunique() == 1)


def _whole_numbers(fields: pd.DataFrame) -> pd.DataFrame:
    """pandas writes 1 as 1.0, but only in the columns that have gaps."""
    whole, pointed = (
        [name for name, cells in fields.items() if cells.str.fullmatch(pattern).all()]
        for pattern in (r"-?\d+", r"(-?\d+\.0)?")
    )
    mended = {str(name): fields[name].str.removesuffix(".0") for name in pointed if whole}
    return fields.assign(**mended)


def _question_na(source: Source, labels: pd.Series, cells: int) -> None:
    """R fills the gaps of a wide table with NA, which may also be someone's label."""
    share = (labels == "NA").mean()
    if source.options.missing is not None or not share > 0:
        return
    if share > 0.3 and len(labels) == cells >= 30:
        raise InputError(
            f"{share:.0%} of the cells are 'NA'; pass --missing NA if that means no answer, "
            "or --missing '' if it is a label"
        )
    source.notes.append("Took 'NA' as a label; pass --missing NA if it means no answer.")


def alike(table: pd.DataFrame) -> list[str]:
    """The columns that draw on the same labels as some other column."""
    labels = {name: _labels(table[name]) for name in table}
    columns_with = Counter(label for found in labels.values() for label in found)
    return [
        str(name)
        for name, found in labels.items()
        if 4 * sum(times for label, times in found.items() if columns_with[label] > 1)
        >= max(found.total(), 1)
    ]


def _largest_family(table: pd.DataFrame) -> list[str]:
    """Of columns linked by shared labels, the most: `word1` and `word2` may be alike too."""
    families: list[tuple[list[str], set[str]]] = []
    for name in table.columns:
        names, labels, apart = [name], set(_labels(table[name])), []
        for family in families:
            if labels.isdisjoint(family[1]):
                apart.append(family)
            else:
                family[0].extend(names)
                family[1].update(labels)
                names, labels = family
        families = [*apart, (names, labels)]
    ranks = [(len(names), -len(labels)) for names, labels in families]
    best = max(ranks, default=None)
    return [
        n for (names, _), rank in zip(families, ranks, strict=True) if rank == best for n in names
    ]


def _labels(cells: pd.Series) -> Counter[str]:
    found: Counter[str] = Counter()
    for cell, times in cells.value_counts().items():
        for part in re.split(r"[|;,]", str(cell).casefold()):
            if label := part.strip(" []'\"").removesuffix(".0"):
                found[label] += times
    return found


def _answer_columns(table: pd.DataFrame, insist: bool, of_workers: bool = False) -> list[str]:
    names = [n for n in table.columns if not (is_bookkeeping(n) or plain(n) in NOT_WORKERS)]
    similar = alike(table[names])
    similar = _largest_family(table[similar]) if of_workers else similar
    # A worker may use labels that no one else does; a task's text differs in every row.
    few = [name for name in names if table[name].nunique() <= max(2, len(table) / 2)]
    stems = {re.sub(r"\d+", "", name) for name in similar}
    kin = [name for name in names if re.sub(r"\d+", "", name) in stems or (insist and name in few)]
    return kin or (names if insist else [])
