"""Answers in; labels, verdicts and a summary out."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from ..aggregators.methods import method_name
from ..evidence.attention import fit_opinions
from ..evidence.behavior import Effect, read_behaviors
from ..evidence.checks import read_checks
from ..evidence.comments import Comments, read_comments
from ..evidence.history import Continued, read_history
from ..evidence.looks import read_looks
from ..evidence.machines import EPSILON, Machines
from ..evidence.machines.following import no_surer_than_one
from ..evidence.prediction import Tell, read_content
from ..evidence.signals import Signals
from ..evidence.states import log_states
from ..fit import Fit, fit_job
from ..groups.given import Groups, take_groups, with_groups
from ..job import Job, Orders
from ..kinds import Labelling, Question
from ..phrases import VERDICTS
from ..preparation import Prepared, as_answers, prepare
from ..preparation.gold import Gold
from ..preparation.kinds import Named
from ..verdicts import describe_workers, worker_notes
from ..verdicts.rules import GivenRules, Rules, apply_rules, read_rules
from .audit import Audited, audit_sample, measure, typical_errors
from .authorship import find_authorship
from .beyond_people import BeyondPeople
from .opinions import SELF_REPORT, Opinion, find_opinions
from .result import Analysis
from .surveys import settle_survey
from .tables import answer_table, label_table, right_or_wrong, worker_columns


def analyze(
    answers: pd.DataFrame,
    gold: Gold | None = None,
    *,
    method: str | None = None,
    history: pd.DataFrame | Continued | None = None,
    opinion: Opinion = False,
    scale: Orders = None,
    survey: bool | None = None,
    rules: GivenRules = None,
    group: Groups = None,
    audited: Audited = (),
    machines: Machines = None,
    epsilon: float = EPSILON,
    items: Any = None,
    predictions: Any = None,
    progress: Tell = lambda doing: None,
) -> Analysis:
    """Find each task's label and judge each worker, from answers and behavior together.

    answers: a row for each answer, with `task`, `worker` and `label`, as from `read_answers`.
    gold: true labels by task, or by task and question.
    method: an aggregator to take labels and confidence from. Workers are still judged by the
        default model, whose intervals are calibrated.
    history: `workers` from an earlier batch of the same kind of work.
    opinion: the questions that have no right answer, or True for all of them. Beside other
        questions, one that asks how sure workers are, or shows no agreement, is taken to be one.
    scale: the points of a rating's scale, lowest first, or a mapping of those by question.
    survey: whether the respondents are what is measured. By default, where the data are clear.
    rules: attention checks and preregistered exclusions: a TOML file, or a mapping like one.
    group: a column of your own groups of workers, or those groups by worker. They are compared,
        and change no label or verdict.
    audited: the tasks, or tasks and questions, whose gold is from the audit. Without it, an audit
        is recognized once enough of its sample has gold.
    machines: the workers that are models. Without it, well-known models are recognized by name.
    epsilon: how far a machine may fall short of a person and still replace them.
    items: a table by task with `text`, numeric `feature_*` columns, or both. Without it, the
        answers' own column `text` or `content` is used, unless this is False.
    predictions: task by label, the probabilities of your own classifier, out of sample.
    progress: is called with each step of learning from machines and content.

    Returns an `Analysis`.

    >>> from crowdtell.estimators import analyze
    >>> from crowdtell.simulator import simulate
    >>> crowd = simulate(tasks=20, workers=6, answers_per_task=3)
    >>> result = analyze(crowd.answers, gold=crowd.truth.head(5))
    >>> len(result.labels), len(result.workers)
    (20, 6)
    """
    method = None if method in (None, "default") else method_name(method)
    stated = read_rules(rules)
    answers, groups = take_groups(answers, group)
    answers = as_answers(answers)
    authorship = find_authorship(answers, prepare(answers, gold, _rated(scale)), machines, scale)
    prepared = authorship.people
    job = Job(prepared, find_opinions(prepared, opinion), scale)
    content = read_content(items, predictions, authorship.everyone or job, prepared.notes)
    survey = not authorship.no_people and settle_survey(job, survey, prepared.notes)
    if authorship.no_people:
        job.questions = []
    comments = read_comments(job, prepared.comments)
    repeats, most_weight = authorship.following(job)
    signals = _read_signals(job, prepared, stated, history, comments, most_weight)
    looks, past = signals.looks, signals.history

    def solve(questions: list[Question]) -> tuple[Fit, list[Labelling]]:
        fit = fit_job(questions, job.worker, signals)
        found = (estimate.labelling for estimate in fit.estimates)
        if method:
            return fit, [question.aggregate(method) for question in questions]
        return fit, [no_surer_than_one(each, repeats[each.question.rows]) for each in found]

    fit, factual = solve(job.factual)
    opinions = [estimate.labelling for estimate in signals.attention.estimates]
    beyond = BeyondPeople(
        authorship, job, factual + opinions, content, progress, revises=not method
    )
    job, labellings, unanswered = beyond.job, beyond.labellings, beyond.unanswered
    labels = label_table(job, labellings, unanswered)
    judged, sample = ~labels.pop("opinion").to_numpy(), audit_sample(job)
    labels["audit"] = sample & ~labels["gold"]
    # Unknown, where machines go unchecked.
    confidence = labels["confidence"][right_or_wrong(job, unanswered) & judged]
    # Measuring takes a second fit, and only a whole job is measured.
    known = labels["gold"].to_numpy() & (not isinstance(history, Continued))
    measured, errors = measure(
        job, sample, known, lambda asked: beyond.revise(solve(asked)[1]), audited, unanswered
    )
    workers = describe_workers(job, fit, factual, looks, past.accuracy)
    workers["assisted"] = [authorship.assisted.get(worker, "") for worker in workers.index.tolist()]
    workers = workers.join(worker_columns(job, factual + opinions))
    if len(prepared.comments):
        workers["comments"] = comments.evidence
        workers["reason"] = (workers["reason"] + " " + workers["comments"]).str.rstrip()
    met: dict[str, int] = {}
    if stated.exclude:
        workers, met = apply_rules(workers, stated.exclude)
    people = slice(0 if authorship.no_people else None)
    workers = workers.iloc[people]
    summary = {
        "method": method or "default",
        "tasks": job.tasks,
        "workers": len(workers),
        "answers": len(job.answers.iloc[people]),
        "expected_accuracy": float(confidence.mean()) if confidence.notna().mean() > 0.5 else None,
        "measured_accuracy": measured,
        "errors": typical_errors(labellings[: len(factual)], errors, unanswered),
        "needs_review": int(labels["needs_review"].sum()),
        "verdicts": {name: int((workers["verdict"] == name).sum()) for name in VERDICTS},
        "survey": survey,
        "rules": met,
        **beyond.summary(epsilon),
    }
    right = np.where(judged[job.item], fit.right, np.nan)
    counted = answer_table(job, labels, right, looks.unseen).iloc[people]
    notes = prepared.notes + [note for question in job.questions for note in question.notes()]
    notes += beyond.notes
    notes += worker_notes(job, workers, fit, None if history is None else past.accuracy)
    workers = with_groups(workers, groups, notes)
    behavior = pd.DataFrame(fit.link.effects, columns=Effect._fields)
    tables = labels, workers, counted, summary, notes, behavior
    logs = pd.DataFrame(log_states(fit.states, fit.states_alone), job.workers)
    return Analysis(
        *tables, labellings, job.items, logs, beyond.machines(epsilon), unanswered, beyond.ranked
    )


def _read_signals(
    job: Job,
    prepared: Prepared,
    rules: Rules,
    history: pd.DataFrame | Continued | None,
    comments: Comments,
    most_weight: np.ndarray,
) -> Signals:
    past = read_history(history, job.workers)
    past = past._replace(careless=past.careless + comments.careless)
    looks, checks = read_looks(job), read_checks(job, prepared, rules.checks)
    attention = fit_opinions(job, looks, checks, SELF_REPORT, most_weight)
    return Signals(read_behaviors(job), looks, past, attention, most_weight)


def _rated(scale: Orders) -> Named:
    """A question with a scale is a rating."""
    if isinstance(scale, Mapping):
        return dict.fromkeys(map(str, scale), "rating")
    return "rating" if scale is not None and len(scale) else None
