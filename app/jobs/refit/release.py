"""The mark on stored fits that tells whether this code can show them."""

import hashlib
from importlib.metadata import version
from pathlib import Path

APP = Path(__file__).parents[2]


def _digest(*folders: str) -> str:
    files = sorted(path for folder in folders for path in (APP / folder).rglob("*.py"))
    return hashlib.sha256(b"".join(map(Path.read_bytes, files))).hexdigest()[:12]


# Installs from a repository share a version, so the code that shapes the results counts too.
RELEASE = f"{version('crowdtell')}+{_digest('report', 'jobs/refit')}"
