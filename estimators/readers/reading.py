"""Loaded tables as one answers table and an account of how they were read."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path

import pandas as pd

from crowdtell.schema import InputError
from crowdtell.schema.strings import STR

from ..encoding import codes
from ..phrases import count, first
from ..preparation.spelling import CASE_SENSITIVE
from .cells import concatenated
from .checks import apart_by_file, check_answers, check_files
from .cleaning import clean, finish
from .layouts import is_one_workers, read_plain
from .layouts.machine_columns import mark_machines
from .names import plain
from .options import FILE, ROW, Options
from .origins import Origin, origins_of
from .platforms import find_platform, prolific, read_export
from .rows import with_group
from .source import Doubt, Source, Unclear


@dataclass(frozen=True)
class Dataset:
    """What a set of files holds.

    answers: the answers table. `answers.attrs["notes"]` says how it was read.
    workers: everyone who submitted, even if all that they left was empty.
    submissions: the rows of any Prolific exports: participant, submission, status.
    content: by task id as text, what the task showed, where that is known.
    tasks: the ids of all tasks, where some may have no answer yet.
    options: by question, the labels that were offered, where those are known.
    origins: the files of answers, and whose each of their rows is.
    ids: by task id as text, the files' other columns that name the task.
    """

    answers: pd.DataFrame
    workers: pd.Index
    submissions: pd.DataFrame | None = None
    content: pd.Series | None = None
    tasks: Sequence[str] = ()
    options: Mapping[str, list[str]] = field(default_factory=dict)
    origins: Sequence[Origin] = ()
    ids: pd.DataFrame | None = None

    def with_content(self) -> pd.DataFrame:
        """The answers, with what each task showed as a column, for `analyze` to learn from."""
        if self.content is None or "task" not in self.answers:
            return self.answers
        task, tasks = codes(self.answers["task"], sort=False)
        shown = self.content[~self.content.index.duplicated()].reindex(tasks.astype(STR))
        return self.answers.assign(task=tasks.take(task), content=pd.Categorical(shown).take(task))


def read_sources(loaded: list[Source], options: Options, strict: bool = False) -> Dataset:
    """With `strict`, a sign of a misreading stops the reading even if the user chose the column.

    The dataset's `workers` are not yet distinct.
    """
    lists = [source for source in loaded if prolific.recognizes(source)]
    submissions = prolific.latest(concatenated(list(map(prolific.read, lists)))) if lists else None
    sources = _pooled([source for source in loaded if not prolific.recognizes(source)])
    origins: list[Origin] = []
    parts = [_read(source, origins) for source in sources]
    with naming(first(list(dict.fromkeys(str(source.path) for source in loaded)), 3)):
        if not parts:
            raise InputError(prolific.NO_ANSWERS if lists else "no file was given")
        given = concatenated(parts) if len(parts) > 1 else parts[0]
        parts.clear()
        if given.empty:
            raise InputError(" ".join(["found no answers.", *_how_read(sources)]))
        doubts = [doubt for source in sources for doubt in source.doubts] + check_files(sources)
        notes = _stop_or_note(doubts, sources, strict)
        if submissions is not None and not options.keep_withdrawn:
            given = prolific.without_withdrawn(given, submissions, notes)
        answers = finish(given, options, notes)
        if "task" not in sources[0].keys and "left" in answers:
            del answers["task"]
        elif "left" not in answers:
            notes += _stop_or_note(check_answers(answers, sources), sources, strict)
    answers.attrs["notes"] = _how_read(sources + lists) + notes
    if options.case_sensitive:
        answers.attrs[CASE_SENSITIVE] = True
    contents = [source.content for source in sources if source.content is not None]
    workers = pd.Index(given["worker"])
    content = pd.concat(contents) if contents else None
    named = [source.ids for source in sources if source.ids is not None]
    ids = pd.concat(named) if named else None
    return Dataset(answers, workers, submissions, content, origins=origins, ids=ids)


@contextmanager
def naming(path: str | Path) -> Iterator[None]:
    """Put the file's name before any complaint about it."""
    try:
        yield
    except InputError as error:
        error.args = (f"{path}: {error}",)
        raise


def _pooled(sources: list[Source]) -> list[Source]:
    """Files that each hold one worker's answers show their layout only side by side."""
    groups: dict[object, list[Source]] = defaultdict(list)
    for at, source in enumerate(sources):
        with naming(source.path):
            if source.table.empty:
                raise InputError("the file has a header but no rows, or is not a table")
            if source.own_name and (platform := find_platform(source)):
                together = getattr(platform, "READS_FILES_TOGETHER", False)
            else:
                together = bool(source.own_name) and is_one_workers(source)
        header = frozenset(plain(name) for name in source.table.columns if name[0] != ":")
        groups[header if together else at].append(source)
    return [group[0] if isinstance(key, int) else _joined(group) for key, group in groups.items()]


def _joined(sources: list[Source]) -> Source:
    lead = sources[0]
    for source in sources:
        source.named(FILE)
        source.named(ROW)
        source.table = source.table.rename(columns=lambda name: lead.find(name) or name)
    files = list(dict.fromkeys(source.path.name for source in sources))
    table = concatenated([source.table for source in sources])
    notes = [note for source in sources for note in source.notes]
    parts = [part for source in sources for part in source.parts]
    return replace(lead, table=table, sheet="", files=files, parts=parts, notes=notes)


def _read(source: Source, origins: list[Origin]) -> pd.DataFrame:
    with naming(first(source.files, 3) if len(source.files) > 1 else source.path):
        platform = find_platform(source)
        answers = read_export(source, platform) if platform else read_plain(source)
        origins += origins_of(source)
        return with_group(source, mark_machines(source, clean(source, answers)))


def _stop_or_note(doubts: list[Doubt], sources: list[Source], strict: bool) -> list[str]:
    """Stop at a doubt, or note it if the user has chosen what it is about."""
    for doubt in doubts:
        if strict or doubt.option not in sources[0].options.given():
            source = next((x for x in sources if doubt in x.doubts), sources[0])
            changes = apart_by_file(sources) if len(sources) > 1 and doubt.option == "task" else []
            insist = "pass --wide" if doubt.option == "wide" else f"give --{doubt.option} yourself"
            raise Unclear(f"{doubt.reason}; to read it so anyway, {insist}", source, changes)
    return [f"Check the options: {doubt.reason}." for doubt in doubts]


def _how_read(sources: list[Source]) -> list[str]:
    """How the files were read, with files that were read alike told together."""
    files = defaultdict[str, dict[str, None]](dict)
    for source in sources:
        files[source.layout] |= dict.fromkeys(source.files or [source.path.name])
    lines = [f"Read {first(list(names), 3)} as {layout}." for layout, names in files.items()]
    skipped = sum((source.skipped for source in sources), Counter())
    lines += [f"Skipped {count(rows, 'row')} {reason}." for reason, rows in skipped.items()]
    return lines + list(dict.fromkeys(note for source in sources for note in source.notes))
