"""The input again, without the workers who are excluded."""

import hashlib
import json
from pathlib import Path

from crowdtell.estimators.analysis import Analysis
from crowdtell.estimators.phrases import count, some
from crowdtell.estimators.readers import Dataset
from crowdtell.estimators.readers.cells import text
from crowdtell.estimators.readers.origins import files_without
from crowdtell.schema import InputError

from .atomic import Drafts
from .earlier import read_digests

FOLDER, RECORD = "cleaned", ".cleaned.json"


def draft_cleaned(
    result: Analysis, dataset: Dataset, out: Path, drafts: Drafts, wanted: bool
) -> list[str]:
    """Draft all the files or none, and say which. An earlier run's would mislead, and so go."""
    folder = out / FOLDER
    earlier = _earlier(out, {origin.path.resolve() for origin in dataset.origins})
    for path in [*earlier, out / RECORD]:
        drafts.remove(path)
    if not wanted or not dataset.origins:
        return []
    if others := sorted(set(filter(Path.is_file, folder.rglob("[!.]*"))) - earlier):
        names = some((path.name for path in others), 3)
        return [f"Wrote no cleaned data, as {folder} holds your own {names}: use another --out."]
    ids = text(result.workers.index.to_series())
    kept, removed = ids[~result.excluded].tolist(), ids[result.excluded].tolist()
    try:
        files = files_without(dataset.origins, kept, removed)
    except InputError as error:
        return [f"Wrote no cleaned data: {error}. Filter yours by the verdicts in workers.csv."]
    for name, content in files.items():
        drafts.write(folder / name, content)
    digests = {name.as_posix(): _digest(content) for name, content in files.items()}
    drafts.write(out / RECORD, json.dumps(digests).encode())
    return [
        f"Cleaned data: {folder} has the rows of {count(len(kept), 'worker')}, without the "
        f"{len(removed):,} marked exclude and any rows that were skipped in reading."
    ]


def _earlier(out: Path, inputs: set[Path]) -> set[Path]:
    """The files that are still as an earlier run wrote them, and are not this run's input."""
    written, folder = read_digests(out / RECORD), out / FOLDER
    return {
        path
        for path in (folder.rglob("*") if written else ())
        if (digest := written.get(path.relative_to(folder).as_posix()))
        and path.resolve() not in inputs
        and digest == _digest(path.read_bytes())
    }


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
