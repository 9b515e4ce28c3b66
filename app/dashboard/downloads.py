"""Results as of this moment. The commands make them, in a process of their own."""

import codecs
import os
import subprocess
import sys
import threading
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZIP_DEFLATED, ZipFile

from flask import abort, send_file
from flask.typing import ResponseReturnValue

from crowdtell.collector import Project
from crowdtell.collector.web import current_store, wants_page
from crowdtell.jobs.payments import payments_csv
from crowdtell.schema.kinds import HOSTED_KINDS

from .page import Watched, blueprint, watching

ARCHIVE = "results.zip"  # all that `crowdtell analyze` writes
RANKING = "ranking.csv"
RESULTS = ("report.html", "labels.csv", "workers.csv", "more_answers.csv", "audit.csv", ARCHIVE)
COMMANDS = dict.fromkeys((RANKING, *RESULTS), ("analyze", "--out=.")) | {
    "answers.csv": ("export", "--out=answers.csv")
}
at_once = threading.BoundedSemaphore(3)  # each takes one of the threads that serve pages


def offered(watched: Watched) -> list[str]:
    """The files that can be made now."""
    pool, view, names = watched.pool, watched.view, []
    if view or (pool and pool.received):
        kinds = [question["kind"] for question in view["audit"]] if view else []
        ranked = pool.job.compares if pool else any(HOSTED_KINDS[kind].compares for kind in kinds)
        names = [RANKING, *RESULTS] if ranked else [*RESULTS]
    names.append("answers.csv")
    if pool:
        names.append("payments.csv")
    return names


@blueprint.get("/<key>/download/<name>")
def download(key: str, name: str) -> ResponseReturnValue:
    with watching(key) as watched:
        project, content = watched.project, None
        if name == "payments.csv":
            content = codecs.BOM_UTF8 + payments_csv(watched.hosted(), project)
    try:
        content = content or _make(name, project)
    except ChildProcessError as error:
        if not wants_page():
            abort(409, f"{name} could not be made: {error}")
        cause = str(error)[0].upper() + str(error)[1:]
        with watching(key) as watched:
            return watched.render("unavailable", name=name, cause=cause), 409
    return send_file(BytesIO(content), as_attachment=True, download_name=name)


def _make(name: str, project: Project) -> bytes:
    command = COMMANDS.get(name) or abort(404, "There is no such file.")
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
                encoding="utf-8",
                errors="replace",
            )
            if run.returncode:
                cause = run.stderr.strip().rpartition("\n")[2].removeprefix("Error: ")
                raise ChildProcessError(cause or "the process was ended")
            if name == ARCHIVE:
                return _archive(Path(folder))
            if not Path(folder, name).exists():
                raise ChildProcessError("this project's answers give no such file")
            return Path(folder, name).read_bytes()
    finally:
        at_once.release()


def _archive(folder: Path) -> bytes:
    content = BytesIO()
    with ZipFile(content, "w", ZIP_DEFLATED) as archive:
        for path in sorted(folder.rglob("[!.]*")):
            archive.write(path, path.relative_to(folder))
    return content.getvalue()
