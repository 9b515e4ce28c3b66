"""A paragraph for the methods section of a paper."""

from collections.abc import Iterable, Iterator
from importlib.metadata import version
from typing import Any

import numpy as np

from crowdtell.estimators.aggregators.methods import AGGREGATORS, make_aggregator
from crowdtell.estimators.analysis import Analysis
from crowdtell.estimators.kinds import Question
from crowdtell.estimators.phrases import count, quote, some

from ..pages import amount
from .agreement import agreement_sentences
from .exclusions import exclusion_sentences, exclusions


def methods_paragraph(view: dict[str, Any], result: Analysis) -> str:
    """People publish this, so each sentence is made from the analysis's own record."""
    job, questions = view["headline"], [each.question for each in result.labellings]
    if not questions:
        return f"No person answered. Each label is the vote of {_machines(result)}."
    several = f", over {job['questions']} questions" if job["questions"] > 1 else ""
    median = np.median(np.concatenate([question.answers for question in questions]))
    sentences = [
        f"We analyzed {count(job['answers'], 'answer')} from {count(job['workers'], 'worker')} "
        f"to {count(job['tasks'], 'task')}{several} (a median of {median:g} per label).",
        *_inference(result.summary, questions),
    ]
    sentences += _beyond_people(result)
    if view["behavior"]:
        sentences.append("Workers' recorded behavior informed the estimates of their reliability.")
    unseen = sum(
        int(result.answers["unseen"].iloc[q.rows].sum()) for q in questions if not q.opinion
    )
    if unseen and job["method"] == "default":
        sentences.append(
            f"The model gave no weight to {count(unseen, 'answer')} given without a look at the "
            "task's content."
        )
    if gold := sum(int((question.gold >= 0).sum()) for question in questions):
        sentences.append(f"The model was given {count(gold, 'known label')}.")
    if not job["survey"]:  # whose respondents are meant to differ
        sentences += agreement_sentences(view["agreement"], job["questions"])
    if job["guesses"]:
        sentences.append(job["guesses"])
    sentences += _accuracy(job)
    sentences += map(_error, job["errors"])
    if job["audited"] and job["audit"]:
        lacking = count(job["audit"], "label")
        sentences.append(f"The audit lacks {lacking} to be a random sample of the whole job.")
    if (excluded := exclusions(result)) is None:
        judged = not job["opinion"] or job["verdicts"]["unsure"] < job["workers"]
        sentences += _verdicts(result.summary, judged)
    else:
        sentences += exclusion_sentences(result, excluded)
    return " ".join(sentences)


def _inference(summary: dict[str, Any], questions: list[Question]) -> Iterator[str]:
    method, tool = summary["method"], f"crowdtell {version('crowdtell')}"
    if screened := [question.method for question in questions if question.screens]:
        by_model = "" if summary["rules"] else f", using {screened[0]}"
        yield f"We screened respondents with {tool}{by_model}."
        return
    factual = [question for question in questions if not question.opinion]
    models = _each(question.method for question in factual)
    views = _each(_view(question) for question in questions if question.opinion)
    if not factual:
        yield f"We took the answers as opinions, and used {tool} to find {views}."
        return
    if method == "default":
        yield f"We inferred labels and workers' accuracy with {tool}, using {models}."
    else:
        base = type(make_aggregator(method)).__name__
        applied = method if method in AGGREGATORS else f"{method} (for a single choice, {base})"
        scores = "scores and " if any(question.error_unit for question in factual) else ""
        yield (
            f"With {tool}, we inferred labels by the method {applied}, and {scores}workers' "
            f"accuracy using {models}."
        )
    if views:
        yield f"On questions of opinion, on which disagreeing was no error, we took {views}."


def _machines(result: Analysis) -> str:
    return f"{count(len(result.machines), 'machine')} ({some(result.machines.index, 10)})"


def _beyond_people(result: Analysis) -> Iterator[str]:
    if figures := result.summary.get("machines"):
        yield f"Apart from these, {_machines(result)} gave {count(figures['answers'], 'answer')}."
    if (sources := result.summary.get("predicted_from")) and result.summary["method"] == "default":
        yield (
            f"We predicted people's answers, out of fold, from {' and '.join(sources)}, and "
            "combined that with the answers; no unanimous answer was overruled."
        ).replace("your predictions", "our own classifier")
    if figures and figures["labels"]:
        yield f"No person answered for {count(figures['labels'], 'label')}."


def _view(question: Question) -> str:
    return f"scores from {question.method}" if question.error_unit else "the majority view"


def _each(phrases: Iterable[str]) -> str:
    return ", and ".join(dict.fromkeys(phrases))


def _accuracy(job: dict[str, Any]) -> Iterator[str]:
    if job["expected_accuracy"] is None:
        return
    whose = "model's" if job["method"] == "default" else "method's"
    if measured := job["measured_accuracy"]:
        yield (
            f"{_against(measured).capitalize()}, accuracy was "
            + "{accuracy:.1%} (90% interval {low:.1%} to {high:.1%}), ".format(**measured)
            + f"where the {whose} own estimate was {measured['expected']:.1%}."
        )
    else:
        yield f"The {whose} own estimate of label accuracy was {job['expected_accuracy']:.1%}."


def _error(error: dict[str, Any]) -> str:
    where = f" in {quote(error['question'])}" if error["question"] else ""
    if measured := error["measured"]:
        return (
            f"{_against(measured).capitalize()}, the mean absolute error{where} was "
            f"{amount(measured['error'])} {error['unit']} (90% interval {amount(measured['low'])} "
            f"to {amount(measured['high'])}), where the model's own estimate was "
            f"{amount(measured['expected'])}."
        )
    return (
        f"The model's own estimate of the mean absolute error{where} was "
        f"{amount(error['expected'])} {error['unit']}."
    )


def _against(measured: dict[str, Any]) -> str:
    labels = count(measured["tasks"], "label")
    if measured["sample"] == "audit":
        known = f"{'an' if measured['pending'] else 'a random'} audit of {labels}"
    else:
        known = count(measured["tasks"], "gold label")
    return f"against {known}, which we withheld from a separate fit"


def _verdicts(summary: dict[str, Any], judged: bool) -> Iterator[str]:
    def marked(verdicts: dict[str, int]) -> str:
        return (
            f"{count(verdicts['exclude'], 'worker')} for exclusion from future work and "
            f"{verdicts['retrain']:,} for retraining"
        )

    modelled, overrides = (
        summary.get("model_verdicts", summary["verdicts"]),
        summary.get("overrides"),
    )
    if judged:
        yield f"The model marked {marked(modelled)}."
        if unsure := modelled["unsure"]:
            yield f"It had too little evidence to judge {count(unsure, 'worker')}."
    if overrides:
        yield (
            f"We set {count(overrides, 'verdict')} ourselves, which left "
            f"{marked(summary['verdicts'])}."
        )
    if judged or overrides:
        yield "No answers were removed on account of a verdict."
