"""Answers in; labels, verdicts and a summary out."""

import numpy as np
import pandas as pd

from ..aggregators.methods import method_name
from ..model import Effect, Fit, fit_job
from ..phrases import VERDICTS
from ..preparation import prepare
from ..preparation.gold import Gold
from .audit import audit_sample, measure
from .job import Asked, Job
from .labelling import Labelling, label
from .opinions import Opinion
from .result import Analysis
from .workers import describe_workers, read_history, worker_notes

REVIEW_BELOW = 0.8


def analyze(
    answers: pd.DataFrame,
    gold: Gold | None = None,
    *,
    method: str | None = None,
    history: pd.DataFrame | None = None,
    opinion: Opinion = False,
) -> Analysis:
    """Find each task's label and judge each worker, from answers and behavior together.

    gold: true labels by task, or by task and question.
    method: an aggregator to take labels and confidence from. Workers are still judged by the
        default model, whose intervals are calibrated.
    history: `workers` from an earlier batch of the same kind of work.
    opinion: the questions that have no right answer, or True for all of them. Beside other
        questions, one that asks how sure workers are, or shows no agreement, is taken to be one.
    """
    method = None if method in (None, "default") else method_name(method)
    prepared = prepare(answers, gold)
    job = Job(prepared, opinion)
    behaviors, past = job.behaviors(), read_history(history, job.workers)

    def solve(questions: list[Asked]) -> tuple[Fit, list[Labelling]]:
        fit = fit_job([asked.question for asked in questions], job.worker, behaviors, past)
        return fit, [label(*each, method) for each in zip(questions, fit.estimates, strict=True)]

    fit, factual = solve(job.factual)
    opinions = [label(asked, None, None) for asked in job.asked if asked.opinion]
    labels = _label_table(job, factual + opinions)
    judged, sample = ~labels.pop("opinion").to_numpy(), audit_sample(job)
    labels["audit"] = sample & ~labels["gold"]
    measured = measure(job, sample, labels["gold"].to_numpy(), lambda blind: solve(blind)[1])
    workers = describe_workers(job, fit, factual, past)
    summary = {
        "method": method or "default",
        "tasks": job.tasks,
        "workers": len(workers),
        "answers": len(job.answers),
        "expected_accuracy": float(labels["confidence"][judged].mean()) if factual else None,
        "measured_accuracy": measured,
        "needs_review": int(labels["needs_review"].sum()),
        "verdicts": {name: int((workers["verdict"] == name).sum()) for name in VERDICTS},
    }
    counted = job.answers.assign(
        consensus=labels["label"].array.take(job.item),
        right=np.where(judged[job.item], fit.right, np.nan),
    )
    notes = prepared.notes + worker_notes(workers, past if history is not None else None)
    behavior = pd.DataFrame(fit.link.effects, columns=Effect._fields)
    return Analysis(labels, workers, counted, summary, notes, behavior)


def _label_table(job: Job, labellings: list[Labelling]) -> pd.DataFrame:
    parts = [
        pd.DataFrame(
            {
                "label": each.labels(),
                "confidence": each.confidence,
                "answers": each.asked.question.answers,
                "needs_review": (each.confidence < REVIEW_BELOW) & (not each.asked.opinion),
                "gold": each.asked.question.gold >= 0,
                "opinion": each.asked.opinion,
            }
        )
        for each in labellings
    ]
    return pd.concat(parts).sort_index().set_axis(job.items)
