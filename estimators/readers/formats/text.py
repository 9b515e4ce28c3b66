"""Text files, in UTF-8 unless the user names another encoding."""

import codecs
import io
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from crowdtell.schema import InputError


@contextmanager
def open_text(path: Path, encoding: str | None) -> Iterator[BinaryIO]:
    """The file as UTF-8 bytes, from after any byte order mark."""
    try:
        with _recoded(path, encoding) if encoding else path.open("rb") as stream:
            head = stream.read(4096)
            if b"\0" in head:
                raise UnicodeError
            stream.seek(len(codecs.BOM_UTF8) if head.startswith(codecs.BOM_UTF8) else 0)
            yield stream
    except UnicodeError as error:
        raise InputError(
            f"the file is not {encoding or 'UTF-8'} text: it is binary, cut off, or in another "
            "encoding, which you can name with --encoding (such as cp1252, utf-16 or shift_jis)"
        ) from error


def _recoded(path: Path, encoding: str) -> BinaryIO:
    try:
        return io.BytesIO(path.read_bytes().decode(encoding).encode())
    except LookupError as error:
        raise InputError(f"--encoding {encoding!r} is unknown; try cp1252 or utf-16") from error
