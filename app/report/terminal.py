"""The report's first screen, as lines for a terminal."""

from typing import Any

from crowdtell.estimators.phrases import count

from .pages import estimate, percent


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
    if job["expected_accuracy"] is None:
        return "opinions" if job["opinion"] else "accuracy unknown, as no answer can be checked"
    text = f"{estimate(job['expected_accuracy'])} probably right, {job['needs_review']:,} to review"
    if measured := job["measured_accuracy"]:
        sample = count(measured["tasks"], f"{measured['sample']} task")
        text += f"; {percent(measured['accuracy'])} right on {sample}"
    return text
