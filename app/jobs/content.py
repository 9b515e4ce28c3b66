"""What an item shows: text, an image, audio, or several of them."""

from pathlib import Path

from crowdtell.collector.hosted.media import MEDIA
from crowdtell.collector.hosted.setup import Item
from crowdtell.estimators.phrases import quote
from crowdtell.schema import InputError
from crowdtell.schema.events import MAX_ID_LENGTH

CONTENT = ("text", *MEDIA)
MAX_TEXT_LENGTH = 100_000
MAX_MEGABYTES = {"image": 10, "audio": 25}


def read_content(
    name: str, cells: dict[str, str], folder: Path, may_be_empty: bool = False
) -> Item:
    """`cells` are by role."""
    text, image, audio = (cells.get(role, "") for role in CONTENT)
    if not (0 < len(name) <= MAX_ID_LENGTH and name.isprintable()):
        raise InputError(f"a task id or a name takes 1 to {MAX_ID_LENGTH} printable characters")
    if not (text or image or audio or may_be_empty):
        raise InputError("it has neither text nor an image nor audio")
    if len(text) > MAX_TEXT_LENGTH:
        raise InputError(f"its text is over the limit of {MAX_TEXT_LENGTH:,} characters")
    if any("\0" in cell for cell in cells.values()):
        raise InputError("it holds a NUL character")
    return Item(name, text, _source(image, "image", folder), audio=_source(audio, "audio", folder))


def _source(cell: str, role: str, folder: Path) -> str | Path:
    if not cell or cell.lower().startswith(("https://", "http://", f"data:{role}/")):
        return cell
    path = folder / cell.replace("\\", "/")
    if path.suffix.lower() not in MEDIA[role]:
        raise InputError(f"{quote(cell)} is no web address, nor a file of {', '.join(MEDIA[role])}")
    if not path.is_file():
        raise InputError(f"there is no {role} at {path}")
    if path.stat().st_size > MAX_MEGABYTES[role] * 2**20:
        raise InputError(f"{path} is over the limit of {MAX_MEGABYTES[role]} MB")
    return path
