"""The image and audio files of a job's items, which the store keeps."""

import secrets
from pathlib import Path

from sqlalchemy import Connection, insert, select

from ..store import Project
from .pool import Pool
from .tables import images

IMAGE_TYPES = {
    ".avif": "image/avif",
    ".gif": "image/gif",
    ".jpeg": "image/jpeg",
    ".jpg": "image/jpeg",
    ".png": "image/png",
    ".svg": "image/svg+xml",
    ".webp": "image/webp",
}
AUDIO_TYPES = {
    ".aac": "audio/aac",
    ".flac": "audio/flac",
    ".m4a": "audio/mp4",
    ".mp3": "audio/mpeg",
    ".oga": "audio/ogg",
    ".ogg": "audio/ogg",
    ".opus": "audio/ogg",
    ".wav": "audio/wav",
    ".webm": "audio/webm",
}
MEDIA = {"image": IMAGE_TYPES, "audio": AUDIO_TYPES}


def keep_file(connection: Connection, project: Project, path: Path) -> str:
    """A random name, since a file's own often gives its label away. Returns a relative address."""
    name, mimetype = secrets.token_hex(16), (IMAGE_TYPES | AUDIO_TYPES)[path.suffix.lower()]
    row = {"name": name, "mimetype": mimetype, "content": path.read_bytes()}
    connection.execute(insert(images), {"project_id": project.id} | row)
    return f"{project.key}/{'audio' if mimetype.startswith('audio') else 'images'}/{name}"


def is_kept_as(pool: Pool, source: str | Path, address: str) -> bool:
    if isinstance(source, str):
        return source == address
    own = images.c.project_id == pool.project_id, images.c.name == address.rpartition("/")[2]
    return source.read_bytes() == pool.connection.scalar(select(images.c.content).where(*own))
