"""Text files, in UTF-8 unless the user names another encoding."""

import codecs
from pathlib import Path

from crowdtell.schema import InputError


def read_utf8(path: Path, encoding: str | None) -> bytes:
    """The file as UTF-8, from after any byte order mark."""
    data = path.read_bytes()
    try:
        if encoding or not data.isascii():
            data = data.decode(encoding or "utf-8").encode()
        if b"\0" in data[:4096]:
            raise UnicodeError
    except UnicodeError as error:
        raise InputError(
            f"the file is not {encoding or 'UTF-8'} text: it is binary, cut off, or in another "
            "encoding, which you can name with --encoding (such as cp1252, utf-16 or shift_jis)"
        ) from error
    except LookupError as error:
        raise InputError(f"--encoding {encoding!r} is unknown; try cp1252 or utf-16") from error
    return data.removeprefix(codecs.BOM_UTF8)
