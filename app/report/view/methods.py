"""A paragraph for the methods section of a paper."""

from importlib.metadata import version
from typing import Any

from crowdtell.estimators.analysis import Analysis
from crowdtell.estimators.phrases import count, quote

from ..pages import amount


def methods_paragraph(view: dict[str, Any], result: Analysis) -> str:
    job = view["headline"]
    questions = f", over {job['questions']} questions" if job["questions"] > 1 else ""
    median = f"{result.labels['answers'].median():g}"
    sentences = [
        f"We analyzed {count(job['answers'], 'answer')} from {count(job['workers'], 'worker')} "
        f"to {count(job['tasks'], 'task')}{questions} (a median of {median} for each label).",
        _inference(result),
    ]
    if view["behavior"]:
        sentences.append("Workers' recorded behavior informed the estimates of their reliability.")
    if job["gold"]:
        sentences.append(f"The model was given {count(job['gold'], 'gold label')}.")
    if alphas := sorted(row["alpha"] for row in view["agreement"] if row["alpha"] is not None):
        span = f"ranged from {alphas[0]:.2f} to" if len(alphas) > 1 else "was"
        levels = " or ".join(sorted({row["level"] for row in view["agreement"]}))
        asked = job["questions"]
        where = f", for {len(alphas)} of the {asked} questions" if len(alphas) < asked else ""
        sentences.append(
            f"Krippendorff's α ({levels}) over all workers {span} {alphas[-1]:.2f}{where}."
        )
    if job["expected_accuracy"] is not None:
        sentences.append(
            f"The model's own estimate of label accuracy was {job['expected_accuracy']:.1%}."
        )
    if measured := job["measured_accuracy"]:
        sample = "a random audit of" if measured["sample"] == "audit" else "the gold for"
        sentences.append(
            f"Against {sample} {count(measured['tasks'], 'task')}, accuracy was "
            + "{accuracy:.1%} (90% interval {low:.1%} to {high:.1%}).".format(**measured)
        )
    sentences += map(_error, job["errors"])
    if not job["opinion"]:
        verdicts = job["verdicts"]
        sentences.append(
            f"The model marked {count(verdicts['exclude'], 'worker')} for exclusion from future "
            f"work and {verdicts['retrain']:,} for retraining, and could not judge "
            f"{verdicts['unsure']:,}; no answers were removed on that account."
        )
    return " ".join(sentences)


def _error(error: dict[str, Any]) -> str:
    where = f" in {quote(error['question'])}" if error["question"] else ""
    sentence = (
        f"The model's own estimate of the mean absolute error{where} was "
        f"{amount(error['expected'])} {error['unit']}"
    )
    if measured := error["measured"]:
        sample = "a random audit of" if measured["sample"] == "audit" else "the gold for"
        sentence += (
            f"; against {sample} {count(measured['tasks'], 'task')} it was "
            f"{amount(measured['error'])} (90% interval {amount(measured['low'])} to "
            f"{amount(measured['high'])})"
        )
    return sentence + "."


def _inference(result: Analysis) -> str:
    method, tool = result.summary["method"], f"crowdtell {version('crowdtell')}"
    questions = [each.question for each in result.labellings]
    models = ", and ".join(dict.fromkeys(q.method for q in questions if not q.opinion))
    if not models:
        return f"We took the answers as opinions, and the majority view as the label, with {tool}."
    named = f"the method {method} for labels and, for workers, " if method != "default" else ""
    sentence = f"We inferred labels and workers' accuracy with {tool}, using {named}{models}."
    if any(question.opinion for question in questions):
        sentence += " On questions of opinion we took the majority view."
    return sentence
