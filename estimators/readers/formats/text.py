"""Text files, in UTF-8 unless the user names another encoding."""

import codecs
from pathlib import Path

from crowdtell.schema import InputError

BOM = codecs.BOM_UTF8
PIECE = 2**20


def read_utf8(path: Path, encoding: str | None) -> bytes:
    """The file as UTF-8, from after any byte order mark."""
    with path.open("rb", buffering=0) as file:
        marked = not encoding and file.read(len(BOM)) == BOM
        file.seek(len(BOM) if marked else 0)  # so that a large file is never copied
        data = file.read()
    try:
        if encoding:
            data = data.decode(encoding).encode().removeprefix(BOM)
        elif not data.isascii():
            _require_utf8(data)
        if b"\0" in data[:4096]:
            raise UnicodeError
    except UnicodeError as error:
        raise InputError(
            f"the file is not {encoding or 'UTF-8'} text: it is binary, cut off, or in another "
            "encoding, which you can name with --encoding (such as cp1252, utf-16 or shift_jis)"
        ) from error
    except LookupError as error:
        raise InputError(f"--encoding {encoding!r} is unknown; try cp1252 or utf-16") from error
    return data


def _require_utf8(data: bytes) -> None:
    pieces = (data[at : at + PIECE] for at in range(0, len(data), PIECE))
    for _ in codecs.iterdecode(pieces, "utf-8"):
        pass
