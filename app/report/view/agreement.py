"""How far workers agreed, as a table and as sentences for a paper."""

from typing import Any

from crowdtell.estimators.analysis import Analysis
from crowdtell.estimators.analysis.agreement import measure_agreement
from crowdtell.estimators.kinds import Labelling

from ..kinds import report_on
from ..text import figure, short

MOST_LABELS = 6
MOST_NAMED = 4  # questions whose figures the paragraph gives one by one


def agreement(labelling: Labelling, result: Analysis) -> dict[str, Any]:
    """A question's coefficients of agreement, and its commonest final labels."""
    question = labelling.question
    figures = measure_agreement(question, result.excluded)
    counts = [(short(label), tasks) for label, tasks in question.label_counts(labelling.chosen)]
    common = sorted(counts, key=lambda entry: (-entry[1], entry[0]))
    return {
        "question": report_on(labelling).name,
        "tasks": question.tasks,
        "answers": len(question.task),
        "level": figures.pop("level"),
        "figures": {name: figure(value) for name, value in figures.items()},
        "across_tasks": report_on(labelling).agreement_across_tasks(),
        "labels": [(label, tasks / question.tasks) for label, tasks in common[:MOST_LABELS]],
        "other_labels": max(len(common) - MOST_LABELS, 0),
    }


def agreement_sentences(rows: list[dict[str, Any]], asked: int) -> list[str]:
    rows = [row for row in rows if row["figures"]["alpha"] is not None]
    if len(rows) <= MOST_NAMED:
        return [_sentence(row, asked > 1) for row in rows]
    alphas = sorted(row["figures"]["alpha"] for row in rows)
    levels = " or ".join(sorted({row["level"] for row in rows}))
    where = f", for {len(rows)} of the {asked} questions" if len(rows) < asked else ""
    span = f"{alphas[0]:z.2f} to {alphas[-1]:z.2f}{where}"
    return [f"Krippendorff's α ({levels}) over all workers ranged from {span}."]


def _sentence(row: dict[str, Any], named: bool) -> str:
    found, where = row["figures"], f" for “{row['question']}”" if named else ""
    sentence = (
        f"Krippendorff's α ({row['level']}) over all workers{where} was {found['alpha']:z.2f}"
    )
    if found["alpha_low"] is not None:
        sentence += " (95% jackknife interval {alpha_low:z.2f} to {alpha_high:z.2f})".format(
            **found
        )
    if found["kept_alpha"] not in (None, found["alpha"]):
        sentence += f", and {found['kept_alpha']:z.2f} without those marked for exclusion"
    return sentence + "."
