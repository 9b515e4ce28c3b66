"""The first screen: how good the labels are, who needs attention, and what to do."""

from typing import Any

from crowdtell.estimators.analysis import Analysis
from crowdtell.estimators.analysis.surveys import warning_of_guesses
from crowdtell.estimators.evidence.behavior.columns import NOT_CONDUCT
from crowdtell.estimators.phrases import count
from crowdtell.schema import behavior_columns

from ..kinds import report_on
from ..text import figure
from .workers import BY_URGENCY, needs_attention

MOST_ERRORS = 4


def headline(result: Analysis) -> dict[str, Any]:
    labels, workers, answers = result.labels, result.workers, result.answers
    factual = [each for each in result.labellings if not each.question.opinion]
    comparable = any(each.question.checked.any() for each in factual)
    comparable |= any(each.table["confidence"].notna().any() for each in result.unanswered)
    titles = {report_on(each).accuracy_title for each in factual}
    verdicts = {verdict: result.summary["verdicts"][verdict] for verdict in BY_URGENCY}
    attention = int(needs_attention(workers).sum())
    conduct = [name for name in behavior_columns(answers) if name not in NOT_CONDUCT]
    expected = result.summary["expected_accuracy"]
    measures = [result.summary["measured_accuracy"]]
    measures += [error["measured"] for error in result.summary["errors"]]
    return {
        "method": result.summary["method"],
        "tasks": result.summary["tasks"],
        "questions": len(result.questions),
        "labels": len(labels),
        "workers": len(workers),
        "answers": len(answers),
        "gold": int(labels["gold"].sum()),
        "audit": int(labels["audit"].sum()),
        "audited": any(each and each["sample"] == "audit" for each in measures),
        "opinion": bool(result.labellings) and not factual,
        "confusable": any(len(each.mistakes.labels) for each in factual),
        "accuracy_title": _accuracy_title(titles),
        "survey": result.summary["survey"],
        "rules": bool(result.summary["rules"]),
        "guesses": warning_of_guesses(result.notes),
        "errors": result.summary["errors"][:MOST_ERRORS] if comparable else [],
        "caveats": sorted({report_on(each).caveat for each in factual} - {""}),
        # With nothing to check an answer against, the model's figure is only its prior.
        "expected_accuracy": figure(expected) if comparable else None,
        "measured_accuracy": result.summary["measured_accuracy"],
        "unchecked": sum(int((~each.question.checked).sum()) for each in result.labellings),
        "unseen": len(answers.loc[answers["unseen"], ["task", "worker"]].drop_duplicates()),
        "needs_review": int(labels["needs_review"].sum()),
        "verdicts": verdicts,
        "attention": attention,
        "flagged": attention - verdicts["exclude"] - verdicts["retrain"],
        "behaviors": [name for name in conduct if answers[name].notna().any()],
    }


def _accuracy_title(titles: set[str]) -> str:
    """Of the workers' column. With no question of fact, it shows who is careless."""
    if not titles:
        return "Careless"
    return titles.pop() if len(titles) == 1 else "Accuracy"


def next_steps(view: dict[str, Any]) -> list[dict[str, str]]:
    """At most five, each with what to do, why, and the section that shows it."""
    job, steps = view["headline"], []

    def add(when: object, do: str, why: str, section: str) -> None:
        if when:
            steps.append({"do": do, "why": why, "section": section})

    exclude, retrain, unsure = (job["verdicts"][v] for v in ("exclude", "retrain", "unsure"))
    unknown = job["expected_accuracy"] is None and not (job["opinion"] or job["errors"])
    usable, screened = not job["guesses"], job["survey"] or job["rules"]
    add(
        job["guesses"],
        "Check the task, and that the right columns were read",
        job["guesses"],
        "data",
    )
    add(
        view["machines"] and view["machines"]["unknown"],
        "Have people answer a random sample",
        "Machines share their mistakes, so they cannot check each other.",
        "machines",
    )
    add(
        job["unchecked"] > job["labels"] / 2 and not job["opinion"],
        "Have several workers answer each task",
        "A single answer cannot be checked.",
        "agreement",
    )
    add(
        exclude,
        f"Leave {count(exclude, 'worker')} out of {'the data' if screened else 'future jobs'}",
        "Read the reasons first, and pay for the work done.",
        "workers",
    )
    add(
        screened and usable,
        "Use the cleaned data",
        "If you analyzed files, cleaned/ has them without the workers in exclusions.csv.",
        "workers",
    )
    add(
        retrain,
        f"Explain the task again to {count(retrain, 'worker')}",
        "They err more than others on the same tasks. The reasons say how.",
        "workers",
    )
    add(
        job["flagged"],
        f"Look at {count(job['flagged'], 'flagged worker')}",
        "There are signs of copying, automation or a chatbot.",
        "workers",
    )
    add(
        view["camps"],
        "Decide which view the labels should follow",
        "The workers fall into camps that read some tasks differently.",
        "camps",
    )
    if view["confused"] and usable:
        worst = view["confused"][0]
        labels = " and ".join(
            f"“{label}”" for label in (worst["settled"], worst["chosen"]) if label
        )
        add(
            True,
            f"Clarify the instructions for {labels}",
            "Many workers go wrong there.",
            "confused",
        )
    more = (
        f"Or buy another answer for the {count(job['more_answers'], 'task')} in more_answers.csv."
    )
    add(
        job["needs_review"] and usable and not unknown,
        f"Review {count(job['needs_review'], 'uncertain label')}",
        more if job["more_answers"] else "They are marked in labels.csv.",
        "review",
    )
    add(
        unsure > job["workers"] / 2 and usable and not unknown and not job["opinion"],
        "Collect more answers from each worker",
        f"There is too little evidence to judge {count(unsure, 'worker')}.",
        "workers",
    )
    add(
        job["audit"] and not job["opinion"],
        f"Check {count(job['audit'], 'label')} yourself",
        "Fill in audit.csv and pass it as --gold to measure the accuracy.",
        "methods",
    )
    add(
        not steps,
        "Use the labels",
        "They are in labels.csv, and nothing needs attention.",
        "agreement",
    )
    return steps[:5]
