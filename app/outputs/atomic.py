"""Replace files whole and together, or not at all."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import BinaryIO


class Drafts:
    """New files, and files to remove. Nothing changes under their names until `publish`."""

    def __init__(self, cleanup: ExitStack) -> None:
        self._cleanup = cleanup
        self._files: dict[Path, BinaryIO | None] = {}

    def open(self, path: Path) -> BinaryIO:
        path.parent.mkdir(parents=True, exist_ok=True)
        file = self._files[path] = self._cleanup.enter_context(self._beside(path).open("xb"))
        return file

    def write(self, path: Path, content: bytes) -> None:
        """Unlike `open`, this keeps no file open, so that there can be thousands."""
        file = self.open(path)
        file.write(content)
        _finish(file)

    def remove(self, path: Path) -> None:
        self._files[path] = None

    def publish(self) -> None:
        drafts = {path: _finish(file) if file else None for path, file in self._files.items()}
        # The last file needs no way back, since nothing can fail after it.
        *undoable, last = drafts
        with ExitStack() as undo:
            for path in undoable:
                earlier = Path(shutil.copy2(path, self._beside(path))) if path.is_file() else None
                _put(drafts[path], path)
                undo.callback(_put, earlier, path)
            _put(drafts[last], last)
            undo.pop_all()

    def _beside(self, path: Path) -> Path:
        temporary = path.with_name(f".{path.name}.{secrets.token_hex(4)}.tmp")
        self._cleanup.callback(temporary.unlink, missing_ok=True)
        return temporary


@contextmanager
def replacing_together() -> Iterator[Drafts]:
    """Files that all take their places if the block ends without an error, and all can."""
    with ExitStack() as cleanup:
        drafts = Drafts(cleanup)
        yield drafts
        drafts.publish()


@contextmanager
def replacing(path: str | Path) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` if the block ends without an error."""
    with replacing_together() as drafts:
        yield drafts.open(Path(path))


def _finish(file: BinaryIO) -> Path:
    if not file.closed:
        with file:
            file.flush()
            os.fsync(file.fileno())
    return Path(file.name)


def _put(source: Path | None, target: Path) -> None:
    """No source removes the target."""
    try:
        if source:
            source.replace(target)
        else:
            target.unlink(missing_ok=True)
    except OSError as error:
        raise type(error)(
            f"Cannot replace {target} ({error.strerror}), so the earlier files stay. "
            "If a program such as Excel has it open, close it there and try again."
        ) from error
