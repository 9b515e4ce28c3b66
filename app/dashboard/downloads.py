"""Results as of this moment. The commands make them, in a process of their own."""

import codecs
import os
import subprocess
import sys
import threading
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory

from flask import Response, abort, send_file

from crowdtell.collector import Project
from crowdtell.collector.web import current_store
from crowdtell.jobs.payments import payments_csv

from .page import blueprint, watching

COMMANDS = {
    "labels.csv": ["analyze", "--out=."],
    "workers.csv": ["analyze", "--out=."],
    "report.html": ["analyze", "--out=."],
    "answers.csv": ["export", "--out=answers.csv"],
}
at_once = threading.BoundedSemaphore(3)  # each takes one of the threads that serve pages


@blueprint.get("/<key>/download/<name>")
def download(key: str, name: str) -> Response:
    with watching(key) as watched:
        project, content = watched.project, None
        if name == "payments.csv":
            content = codecs.BOM_UTF8 + payments_csv(watched.hosted(), project)
    if content is None:
        content = _run(COMMANDS.get(name) or abort(404, "There is no such file."), project, name)
    return send_file(BytesIO(content), as_attachment=True, download_name=name)


def _run(command: list[str], project: Project, name: str) -> bytes:
    if not at_once.acquire(blocking=False):
        abort(429, "Other downloads are being prepared. Try again when they are done.")
    try:
        with TemporaryDirectory() as folder:
            run = subprocess.run(
                [sys.executable, "-m", "crowdtell", *command, f"--project={project.name}"],
                cwd=folder,
                # Not as an argument, where any user of the machine could read a password.
                env=os.environ | {"CROWDTELL_DB": current_store().address},
                capture_output=True,
                text=True,
            )
            if run.returncode:
                cause = run.stderr.strip().rpartition("\n")[2].removeprefix("Error: ")
                abort(409, f"{name} could not be made: {cause or 'the process was ended'}")
            return Path(folder, name).read_bytes()
    finally:
        at_once.release()
