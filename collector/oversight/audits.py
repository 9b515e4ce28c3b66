"""The labels that the requester gave in an audit."""

from typing import NamedTuple

from sqlalchemy import Connection, delete, insert, select

from crowdtell.schema.events import Label

from .fits import revise
from .tables import audits


class AuditLabel(NamedTuple):
    task: str
    question: str  # empty where tasks have only one
    label: Label


def audit_labels(connection: Connection, project_id: int) -> list[AuditLabel]:
    query = select(*audits.c[AuditLabel._fields]).where(audits.c.project_id == project_id)
    return [AuditLabel(*row) for row in connection.execute(query.order_by("task", "question"))]


def set_audit_label(
    connection: Connection, project_id: int, task: str, question: str, label: Label | None
) -> None:
    """None takes a label back."""
    key = {"project_id": project_id, "task": task, "question": question}
    connection.execute(delete(audits).filter_by(**key))
    if label is not None:
        connection.execute(insert(audits), key | {"label": label})
    revise(connection, project_id)
