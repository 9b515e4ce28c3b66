"""An analysis's summary, as a prompt or a notebook shows it."""

from html import escape
from typing import Any

from ..phrases import count

PARTS = "The tables are in .labels, .workers and .answers."


def as_text(summary: dict[str, Any], notes: list[str]) -> str:
    lines = [f"{name}: {value}" for name, value in _figures(summary).items()]
    return "\n".join([*lines, *notes, PARTS])


def as_html(summary: dict[str, Any], notes: list[str]) -> str:
    left = 'style="text-align: left"'
    rows = "".join(
        f"<tr><th {left}>{name}</th><td {left}>{escape(value)}</td></tr>"
        for name, value in _figures(summary).items()
    )
    items = "".join(f"<li>{escape(note)}</li>" for note in notes)
    # Without these classes, a notebook would set the text between two $ as a formula.
    return (
        '<div class="tex2jax_ignore mathjax_ignore">'
        f"<table>{rows}</table><ul>{items}</ul><p>{PARTS}</p></div>"
    )


def _figures(summary: dict[str, Any]) -> dict[str, str]:
    figures = {name.capitalize(): f"{summary[name]:,}" for name in ("tasks", "workers", "answers")}
    if summary["expected_accuracy"] is not None:
        figures["Expected accuracy"] = f"{summary['expected_accuracy']:.1%}"
    if measured := summary["measured_accuracy"]:
        tasks = count(measured["tasks"], f"{measured['sample']} task")
        figures["Measured accuracy"] = f"{measured['accuracy']:.1%} on {tasks}"
    figures["Labels to review"] = f"{summary['needs_review']:,}"
    figures["Verdicts"] = ", ".join(f"{n:,} {name}" for name, n in summary["verdicts"].items())
    return figures
