"""Files and data frames of any kind, read rightly or refused."""

import gc
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import cache
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd

from crowdtell.schema import InputError

from ..preparation.frames import as_frame
from .cells import all_text, concatenated
from .formats import files_in, load
from .formats.frame import read_frame
from .options import Options
from .reading import Dataset, naming, read_sources
from .refusal import refusal
from .source import Source, Unclear

Given = Path | pd.DataFrame


def read_answers(*paths: Any, **options: Any) -> pd.DataFrame:
    """Read answers into the table that `analyze` takes.

    paths: one or more files, folders, data frames or lists of records.
    options: the fields of `Options`, such as `task`, `worker`, `label` and `kind`. All are
        optional, and docs/files.md explains each.

    Returns a data frame with a row for each answer. What was skipped or inferred is in its
    `attrs["notes"]`, and from there reaches the notes of `analyze`.

    >>> from crowdtell.estimators import read_answers
    >>> records = [{"photo": "p1", "who": "ann", "animal": "cat"}]
    >>> answers = read_answers(records, task="photo", worker="who", label="animal")
    >>> answers[["task", "worker", "label"]].to_dict("records")
    [{'task': 'p1', 'worker': 'ann', 'label': 'cat'}]
    """
    return _read_or_refuse(paths, Options(**options), ()).with_content()


def read_table(
    path: str | Path, encoding: str | None = None, sheet: str | None = None
) -> pd.DataFrame:
    """Any table, in any format that answers may have, with text in its cells."""
    with naming(path):
        sources = load(Path(path), Options(encoding=encoding, sheet=sheet))
    table = concatenated([all_text(source.table) for source in sources])
    table.attrs["notes"] = sources[0].notes
    return table


def read_dataset(inputs: Sequence[Any], options: Options, arguments: Sequence[str] = ()) -> Dataset:
    """`arguments` are the user's other options, for the commands that a refusal prints."""
    dataset = _read_or_refuse(inputs, options, arguments)
    origins = [origin.compact() for origin in dataset.origins]
    workers = pd.Index(dataset.workers.array.unique())  # an index would first make them objects
    return replace(dataset, workers=workers, origins=origins)


def _read_or_refuse(inputs: Sequence[Any], options: Options, arguments: Sequence[str]) -> Dataset:
    given = _flattened(inputs)
    try:
        with _garbage_collection_paused():
            return read_sources(_load(given, options), options)
    except Unclear as error:
        unclear = error

    @cache
    def loaded(no_header: bool, sheets: tuple[str, ...]) -> list[Source]:
        own = Options(no_header, sheets, options.encoding, options.unnest)
        return _load(given, own)

    def attempt(other: Options) -> Dataset:
        sources = loaded(other.no_header, tuple(other.listed("sheet")))
        return read_sources([source.fresh(other) for source in sources], other, strict=True)

    paths = [Path(each) for each in inputs if isinstance(each, str | PathLike)]
    paths = paths or [each for each in given if isinstance(each, Path)]
    files = paths if all(isinstance(each, Path) for each in given) else None
    raise refusal(unclear, options, attempt, files, arguments) from None


@contextmanager
def _garbage_collection_paused() -> Iterator[None]:
    """Parsed JSON has no cycles, and searching it for them takes as long as all the rest."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def _flattened(inputs: Sequence[Any]) -> list[Given]:
    given: list[Given] = []
    for each in inputs:
        if isinstance(each, str | PathLike):
            given += files_in([Path(each)])
        elif (frame := as_frame(each)) is not None:
            given.append(frame)
        elif isinstance(each, list | tuple | set | Iterator):
            given += _flattened(list(each))
        else:
            raise InputError(
                f"cannot read answers from {type(each).__name__!r}; pass a file's path, "
                "a data frame or a list of records"
            )
    return given


def _load(given: list[Given], options: Options) -> list[Source]:
    paths = [x if isinstance(x, Path) else Path(f"data frame {n}") for n, x in enumerate(given, 1)]
    stems = Counter(path.stem for path in paths)
    folders = Counter(path.parent.name for path in paths)

    def own_name(path: Path) -> str:
        """The shortest that tells the file from the others."""
        if stems[path.stem] == 1:
            return path.stem
        one_in_each_folder = len(stems) == 1 and len(folders) == len(paths)
        return path.parent.name if one_in_each_folder and path.parent.name else path.as_posix()

    sources = []
    for path, each in zip(paths, given, strict=True):
        with naming(path):
            if isinstance(each, Path):
                own = load(path, options)
            else:
                own = [Source(path, read_frame(each), options)]
        for source in own:
            # With several of both, either could be the workers.
            if len(own) > 1 and len(paths) == 1:
                source.own_name = source.sheet
            elif len(paths) > 1 and len(own) == 1:
                source.own_name = own_name(path)
        sources += own
    return sources
