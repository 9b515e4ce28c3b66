"""Who asks for a worker's page, by its address and cookie."""

import re

from flask import abort, request

from crowdtell.schema.events import MAX_ID_LENGTH

from ..store import Connection, Project
from ..web import current_store

WORKER_PARAMETERS = ("worker", "PROLIFIC_PID", "participantId", "workerId", "participant")
GUEST = re.compile(r"guest-[0-9a-z]+")
UNFILLED = re.compile(r"^([{$[<%]\D*|undefined|null|None)$")  # as the snippet has it
# The second is Mechanical Turk's.
PREVIEW = re.compile(rb"(?i)\bct_preview(?!=(false|0|no|off)\b)|_ID_NOT_AVAILABLE")


def claimed_worker() -> str:
    given = (request.args.get(name, "").strip() for name in WORKER_PARAMETERS)
    # A guest's id stays out of the address, which people pass on.
    guest = request.cookies.get("crowdtell_guest", "")
    named = (worker for worker in given if worker and not UNFILLED.search(worker))
    return next(named, guest if GUEST.fullmatch(guest) else "")


def checked_worker(connection: Connection, project: Project) -> str:
    worker = claimed_worker()
    if not (0 < len(worker) <= MAX_ID_LENGTH and worker.isprintable()):
        abort(400, f"A worker's id takes 1 to {MAX_ID_LENGTH} printable characters.")
    if not project.vouches_for(worker, request.args.get("ct_sig", "").strip()):
        abort(403, "This link is not signed for your id. Ask the requester for yours.")
    if current_store().is_erased(connection, project, worker):
        abort(410, "This id's data was erased, so it cannot be used for this job again.")
    return worker


def is_preview() -> bool:
    """Anywhere in the query, since people also add the flag after a second `?`."""
    return bool(PREVIEW.search(request.query_string))
