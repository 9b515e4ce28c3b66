"""Several files of any kind, as one answers table and an account of how they were read."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pandas as pd

from crowdtell.schema import COLUMNS, InputError
from crowdtell.schema.cells import read_cell
from crowdtell.schema.columns import KNOWN
from crowdtell.schema.strings import STR, is_str

from ..phrases import count, first, quote, some
from ..preparation.kinds import settle_kinds
from ..preparation.values.labels import join_ticks
from ..preparation.values.moments import guessed_order, read_moments
from ..preparation.values.numbers import settle_behaviors
from .formats import load
from .formats.frame import read_frame
from .layouts import read_plain
from .platforms import PLATFORMS, prolific
from .source import Options, Source

Given = str | Path | pd.DataFrame

TEXT = ("task", "worker", "label", "question", "kind", KNOWN)
ROUNDED_BY_EXCEL = r"\d[.,]\d+[eE]\+(1[1-9]|2\d)"


@dataclass(frozen=True)
class Dataset:
    """What a set of files holds.

    answers: the answers table. `answers.attrs["notes"]` says how it was read.
    workers: everyone who submitted, even if all that they left was empty.
    submissions: the rows of any Prolific exports: participant, submission, status.
    content: by task id as text, what the task showed, where that is known.
    tasks: the ids of all tasks, where some may have no answer yet.
    options: by question, the labels that were offered, where those are known.
    """

    answers: pd.DataFrame
    workers: pd.Index
    submissions: pd.DataFrame | None = None
    content: pd.Series | None = None
    tasks: Sequence[str] = ()
    options: Mapping[str, list[str]] = field(default_factory=dict)


def read_answers(*paths: Given | Sequence[Given], **options: Any) -> pd.DataFrame:
    """The answers table of one or more files or data frames: tables, or a platform's exports.

    The keywords, all optional, are the fields of `Options`. What was skipped or inferred is in
    the table's `attrs["notes"]`, and from there reaches the notes of `analyze`.
    """
    groups = ([path] if isinstance(path, Given) else path for path in paths)
    return read_dataset([path for group in groups for path in group], Options(**options)).answers


def read_table(
    path: str | Path, encoding: str | None = None, sheet: str | None = None
) -> pd.DataFrame:
    """Any table, in any format that answers may have, with text in its cells."""
    with naming(path):
        sources = load(Path(path), Options(encoding=encoding, sheet=sheet or ()))
    table = pd.concat([source.table for source in sources], ignore_index=True)
    table.attrs["notes"] = sources[0].notes
    return table


def read_dataset(given: Sequence[Given], options: Options) -> Dataset:
    sources, parts, submissions = [], [], []
    paths = [
        Path(f"data frame {number}") if isinstance(each, pd.DataFrame) else Path(each)
        for number, each in enumerate(given, 1)
    ]
    stems = Counter(path.stem for path in paths)
    for path, each in zip(paths, given, strict=True):
        with naming(path):
            if isinstance(each, pd.DataFrame):
                own = [read_frame(path, each, options)]
            else:
                own = load(path, options)
            for source in own:
                # With several of both, either could be the workers.
                if len(own) > 1 and len(paths) == 1:
                    source.own_name = source.sheet
                elif len(paths) > 1 and len(own) == 1:
                    source.own_name = path.stem if stems[path.stem] == 1 else path.as_posix()
                if prolific.recognizes(source):
                    submissions.append(prolific.read(source))
                else:
                    parts.append(_read(source))
                source.table = pd.DataFrame()  # only its log is needed from here on
        sources += own
    with naming(first([str(path) for path in paths], 3)):
        if not parts:
            raise InputError(prolific.NO_ANSWERS if submissions else "no file was given")
        answers, workers, notes = _finish(parts, sources, options)
    answers.attrs["notes"] = _account(sources) + notes
    joined = pd.concat(submissions, ignore_index=True) if submissions else None
    contents = [source.content for source in sources if source.content is not None]
    return Dataset(answers, workers, joined, pd.concat(contents) if contents else None)


@contextmanager
def naming(path: str | Path) -> Iterator[None]:
    """Put the file's name before any complaint about it."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{path}: {error}") from error


def _read(source: Source) -> pd.DataFrame:
    if source.table.empty:
        raise InputError("the file has a header but no rows, or is not a table")
    platform = next((platform for platform in PLATFORMS if platform.recognizes(source)), None)
    source.table = answers = platform.read(source) if platform else read_plain(source)
    if platform:
        source.integers = frozenset()
    for name in set(TEXT) & set(answers.columns):
        cells = answers[name].astype(STR).fillna("")
        cells = cells if name in ("label", KNOWN) else cells.str.strip()
        guarded = cells.str.startswith("'")
        answers[name] = (
            cells.mask(guarded, cells[guarded].map(read_cell)) if guarded.any() else cells
        )
    for name in ("task", "worker"):
        _refuse_rounded(answers[name], name)
    source.skip((answers["task"] == "") | (answers["worker"] == ""), "with no task or no worker")
    if missing := source.options.missing:
        source.skip(source.table["label"].str.strip() == missing, f"with {quote(missing)}")
    answers = source.table
    source.notes += settle_behaviors(answers)
    if "submitted_at" in answers:
        answers["submitted_at"] = _dates(source, answers["submitted_at"])
    return answers


def _dates(source: Source, cells: pd.Series) -> pd.Series:
    moments = read_moments(cells)
    unread = cells[moments.isna()].dropna()
    if len(unread := unread[unread != ""]):
        source.notes.append(
            f"Could not read {count(len(unread), 'date')}: {some(unread.unique(), 3)}."
        )
    keys = [name for name in ("task", "question", "worker") if name in source.table]
    order = guessed_order(cells, moments)
    if order and (source.own_name or source.table.duplicated(keys).any()):
        source.notes.append(
            f"Read dates with the {order} first, though both orders fit. That decides which of a "
            "worker's repeated answers stands; write dates as 2024-03-01 to be sure."
        )
    return moments


def _refuse_rounded(ids: pd.Series, role: str) -> None:
    suspects = ids[ids.str.contains("+", regex=False)]
    if len(rounded := suspects[suspects.str.fullmatch(ROUNDED_BY_EXCEL)]):
        raise InputError(
            f"a spreadsheet has rounded long {role} ids, as in {quote(rounded.iloc[0])}, so they "
            f"cannot be told apart; use the original export, or name another column with --{role}"
        )


def _finish(
    parts: list[pd.DataFrame], sources: list[Source], options: Options
) -> tuple[pd.DataFrame, pd.Index, list[str]]:
    given = pd.concat(parts, ignore_index=True) if len(parts) > 1 else parts[0]
    parts.clear()
    if given.empty:
        raise InputError(" ".join(["found no answers.", *_account(sources)]))
    given = given.fillna({name: "" for name in ("question", "kind", KNOWN) if name in given})
    integers = frozenset.intersection(*(source.integers for source in sources))
    for name in integers & {"task", "worker"}:
        given[name] = pd.to_numeric(given[name])
    notes: list[str] = []
    answers = settle_kinds(given, notes, options.kind, split=True)
    if answers.empty:
        raise InputError("every label cell is empty; name the column of answers with --label")
    if "label" in integers and is_str(answers["label"]):
        answers["label"] = pd.to_numeric(answers["label"])
    notes = _describe_kinds(answers) + notes
    if options.kind == "multi":
        answers = join_ticks(answers)
    return _in_order(answers), pd.Index(given["worker"].unique()), notes


def _in_order(answers: pd.DataFrame) -> pd.DataFrame:
    """Without the columns that say nothing, and with the rest in their usual order."""
    if "question" in answers and (answers["question"] == answers["question"].iloc[0]).all():
        del answers["question"]
    for name in {KNOWN, "variant", "input_mode", "batch"} & set(answers.columns):
        if (empty := answers[name] == "").any():
            answers[name] = answers[name].mask(empty)
    names = [name for name in dict.fromkeys([*COLUMNS, *answers.columns]) if name in answers]
    return answers[[name for name in names if answers[name].notna().any()]]


def _describe_kinds(answers: pd.DataFrame) -> list[str]:
    multi = answers["kind"] == "multi"
    if not multi.any():
        return []
    named = "question" in answers and not multi.all()
    which = some(answers.loc[multi, "question"].unique()) if named else "the answers"
    return [f"Read {which} as multi-select."]


def _account(sources: list[Source]) -> list[str]:
    """How the files were read, with files that were read alike told together."""
    files = defaultdict[str, dict[str, None]](dict)
    for source in sources:
        files[source.layout][source.path.name] = None
    lines = [f"Read {first(list(names), 3)} as {layout}." for layout, names in files.items()]
    skipped = sum((source.skipped for source in sources), Counter())
    lines += [f"Skipped {count(rows, 'row')} {reason}." for reason, rows in skipped.items()]
    return lines + list(dict.fromkeys(note for source in sources for note in source.notes))
