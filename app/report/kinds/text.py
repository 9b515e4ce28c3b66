"""Merged texts in the report."""

from .base import KindReport


class TextReport(KindReport):
    accuracy_title = "Words right"

    def audit_hint(self, options: list[str]) -> str:
        return "the right text"
