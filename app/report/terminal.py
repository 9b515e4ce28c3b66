"""The report's first screen, as lines for a terminal."""

from typing import Any

from crowdtell.estimators.phrases import count, quote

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
        f"Labels:  {_labels(job)}",
        f"Workers: {verdicts}",
    ]
    if job["more_answers"]:
        lines.append(
            f"Worth another answer: {count(job['more_answers'], 'task')} (more_answers.csv)"
        )
    return "\n".join(lines).strip()


def _labels(job: dict[str, Any]) -> str:
    parts = [_error(error) for error in job["errors"]]
    if job["expected_accuracy"] is not None:
        parts.insert(0, f"{estimate(job['expected_accuracy'])} probably right")
    if not parts:
        return "opinions" if job["opinion"] else "accuracy unknown, as no answer can be checked"
    text = f"{', '.join(parts)}, {job['needs_review']:,} to review"
    if measured := job["measured_accuracy"]:
        text += f"; {percent(measured['accuracy'])} right on {_sample(measured)}"
    return text


def _error(error: dict[str, Any]) -> str:
    text = f"a typical error of {amount(error['expected'])} {error['unit']}"
    if error["question"]:
        text += f" in {quote(error['question'])}"
    if measured := error["measured"]:
        text += f" ({amount(measured['error'])} on {_sample(measured)})"
    return text


def _sample(measured: dict[str, Any]) -> str:
    return count(measured["tasks"], f"{measured['sample']} task")
