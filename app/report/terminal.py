"""The report's first screen, as lines for a terminal."""

from collections.abc import Callable
from typing import Any

from crowdtell.estimators.phrases import count, quote, some

from .pages import amount, estimate, percent


def findings(view: dict[str, Any]) -> str:
    job = view["headline"]
    sizes = [count(job[f"{noun}s"], noun) for noun in ("task", "worker", "answer")]
    sizes += [count(job["questions"], "question")] if job["questions"] > 1 else []
    verdicts = ", ".join(f"{workers:,} {verdict}" for verdict, workers in job["verdicts"].items())
    lines = [
        *view["notes"],
        "",
        ", ".join(sizes),
        *(_finding(section) for section in view["sections"] if section["finding"]),
        f"Labels:  {_labels(job)}",
        f"Workers: {verdicts}",
    ]
    if view["machines"]:
        lines.append(f"Machines: {_machines(view['machines'])}")
    if job["more_answers"] and not job["guesses"]:
        lines.append(
            f"Worth another answer: {count(job['more_answers'], 'task')} (more_answers.csv)"
        )
    return "\n".join(lines).strip()


def _finding(section: dict[str, Any]) -> str:
    where = f", for {quote(section['question'])}" if section["question"] else ""
    return section["finding"] + where


def _machines(machines: dict[str, Any]) -> str:
    outcomes = {
        True: "{} can replace the annotators",
        False: "{} cannot replace the annotators",
        None: "too few people's answers to say if {} can replace the annotators",
    }
    parts = [
        text.format(some(names))
        for outcome, text in outcomes.items()
        if (names := [row["name"] for row in machines["rows"] if row["can_replace"] == outcome])
    ]
    return f"{'; '.join(parts)} (machines.csv)"


def _labels(job: dict[str, Any]) -> str:
    if job["guesses"] and not job["audited"]:
        return "doubtful, as answers agree no more than chance"
    parts = [_error(error) for error in job["errors"]]
    if job["expected_accuracy"] is not None:
        parts.insert(0, _accuracy(job["expected_accuracy"], job["measured_accuracy"]))
    if not parts:
        if job["survey"]:
            return "a survey, so each is the commonest answer"
        return "opinions" if job["opinion"] else "accuracy unknown, as no answer can be checked"
    return f"{', '.join(parts)}, {job['needs_review']:,} to review"


def _accuracy(expected: float, measured: dict[str, Any] | None) -> str:
    text = f"{estimate(expected)} probably right"
    if not measured:
        return text
    found = f"{percent(measured['accuracy'])} right on {_sample(measured)}"
    if measured["sample"] == "audit":
        return f"{found} ({_interval(measured, percent)})"
    return f"{text} ({found})"


def _error(error: dict[str, Any]) -> str:
    measured = error["measured"]
    unit = error["unit"] + (f" in {quote(error['question'])}" if error["question"] else "")
    if measured and measured["sample"] == "audit":
        found = f"{amount(measured['error'])} {unit} on {_sample(measured)}"
        return f"a typical error of {found} ({_interval(measured, amount)})"
    text = f"a typical error of {amount(error['expected'])} {unit}"
    return f"{text} ({amount(measured['error'])} on {_sample(measured)})" if measured else text


def _sample(measured: dict[str, Any]) -> str:
    return count(measured["tasks"], f"{measured['sample']} task")


def _interval(measured: dict[str, Any], show: Callable[[float], str]) -> str:
    low, high, expected = (show(measured[name]) for name in ("low", "high", "expected"))
    return f"{low} to {high}; the model expected {expected}"
