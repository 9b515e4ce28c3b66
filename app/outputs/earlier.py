"""What an earlier run left in the folder. People correct tables in place, and that must stay."""

import hashlib
import json
from contextlib import suppress
from itertools import count
from pathlib import Path

from .atomic import Drafts, replacing
from .names import EDITABLE

RECORD = ".written.json"


def keep_edited(folder: Path, drafts: Drafts) -> list[str]:
    """Copy each table that is not as we wrote it to a new name, and say so."""
    written, notes = read_digests(folder / RECORD), []
    for name, digest in _digests(folder).items():
        if digest != written.get(name):
            path = folder / name
            copies = (path.with_suffix(f".kept-{number}{path.suffix}") for number in count(1))
            copy = next(copy for copy in copies if not copy.exists())
            drafts.open(copy).write(path.read_bytes())
            notes.append(f"Kept your own {name} as {copy}.")
    return notes


def record_written(folder: Path) -> None:
    with replacing(folder / RECORD) as file:
        file.write(json.dumps(_digests(folder)).encode())


def read_digests(record: Path) -> dict[str, str]:
    """By file name. A record that is missing or broken has none."""
    with suppress(FileNotFoundError, ValueError, TypeError):
        return dict(json.loads(record.read_bytes()))
    return {}


def _digests(folder: Path) -> dict[str, str]:
    digests = {}
    for name in EDITABLE:
        with suppress(FileNotFoundError), (folder / name).open("rb") as file:
            digests[name] = hashlib.file_digest(file, "sha256").hexdigest()
    return digests
