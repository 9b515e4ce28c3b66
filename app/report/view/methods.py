"""A paragraph for the methods section of a paper."""

from importlib.metadata import version
from typing import Any

from crowdtell.estimators.analysis import Analysis
from crowdtell.estimators.phrases import count

DEFAULT_MODEL = (
    "a Bayesian latent-class model in the family of Dawid and Skene (1979), which pools each "
    "worker's confusions toward the crowd's and allows for the difficulty of tasks"
)


def methods_paragraph(view: dict[str, Any], result: Analysis) -> str:
    job, method = view["headline"], result.summary["method"]
    named = f"the method {method} for labels and, for workers, " if method != "default" else ""
    questions = f", over {job['questions']} questions" if job["questions"] > 1 else ""
    median = f"{result.labels['answers'].median():g}"
    sentences = [
        f"We analyzed {count(job['answers'], 'answer')} from {count(job['workers'], 'worker')} "
        f"to {count(job['tasks'], 'task')}{questions} (a median of {median} for each label).",
        f"We inferred labels and workers' accuracy with crowdtell {version('crowdtell')}, "
        f"using {named}{DEFAULT_MODEL}.",
    ]
    if view["behavior"]:
        sentences.append("Workers' recorded behavior informed the estimates of their reliability.")
    if job["gold"]:
        sentences.append(f"The model was given {count(job['gold'], 'gold label')}.")
    if alphas := sorted(row["alpha"] for row in view["agreement"] if row["alpha"] is not None):
        span = f"ranged from {alphas[0]:.2f} to" if len(alphas) > 1 else "was"
        sentences.append(f"Krippendorff's α (nominal) over all workers {span} {alphas[-1]:.2f}.")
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
    verdicts = job["verdicts"]
    sentences.append(
        f"The model marked {count(verdicts['exclude'], 'worker')} for exclusion from future work "
        f"and {verdicts['retrain']:,} for retraining; no answers were removed on that account."
    )
    return " ".join(sentences)
