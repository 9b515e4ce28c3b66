"""Analyze a project in the store, with what its requester has told the store."""

from dataclasses import replace
from itertools import islice
from typing import Any
from urllib.parse import urlencode, urljoin

import pandas as pd

from crowdtell.collector import Project, Store
from crowdtell.collector.hosted.lookup import all_items, gold_labels, shared_prompts
from crowdtell.collector.hosted.pool import Pool
from crowdtell.collector.oversight.audits import audit_labels
from crowdtell.collector.oversight.overrides import Verdict, apply_override, read_overrides
from crowdtell.collector.pages import workers_link
from crowdtell.estimators.analysis import Analysis, analyze
from crowdtell.estimators.phrases import count
from crowdtell.estimators.preparation.kinds import DECLARED, Named, find_comments, settle_kinds
from crowdtell.estimators.readers import Dataset
from crowdtell.schema import InputError, answers_table
from crowdtell.schema.columns import KNOWN

from .machines import add_machines_answers
from .undisplayed import doubt_undisplayed, only_reports_explained, without_overruled_reports


def read_project(store: Store, project: Project, previews: bool = False) -> Dataset:
    answers = answers_table(store.answers(project, previews=previews))
    if answers.empty:
        tried = any(store.answers(project, previews=True))
        hint = ", only previews: add --previews to analyze those" if tried else ""
        raise InputError(f"the project {project.name!r} has no answers yet{hint}")
    with store.read() as connection:
        items = (item for item in all_items(connection, project.id) if item.role != "practice")
        content = {item.task: _content(item, item.task, project) for item in items}
        pool = Pool.of(connection, project.id)
    workers = pd.Index(answers["worker"].unique())
    if not pool:
        return Dataset(answers, workers)
    options = {question.name: list(question.options) for question in pool.job.questions}
    answers = add_machines_answers(store, project, answers).assign(**{DECLARED: True})
    return Dataset(answers, workers, None, pd.Series(content), list(content), options)


def analyze_project(
    store: Store, project: Project, answers: pd.DataFrame, **options: Any
) -> Analysis:
    """`analyze`, with the job's gold, the audit's labels and the requester's own verdicts."""
    return amend(store, project, fit_project(store, project, answers, **options))


def fit_project(
    store: Store,
    project: Project,
    answers: pd.DataFrame,
    opinion: bool | list[str] = False,
    kind: Named = None,
    **options: Any,
) -> Analysis:
    """What the model itself says."""
    with store.read() as connection:
        pool = Pool.of(connection, project.id)
        gold = gold_labels(connection, project.id, only_displayed=True)
        audit = audit_labels(connection, project.id)
        if pool and pool.job.compares and (prompts := shared_prompts(connection, project.id)):
            answers = answers.assign(prompt=answers["task"].map(prompts))
    answers = without_overruled_reports(store, project, answers)
    # A gold item must answer every question, and its opinions are no attention checks.
    known = [row for row in (*gold, *audit) if not project.takes_as_opinion(row[1])]
    answers = _with_known_labels(answers, [] if opinion is True else known)
    if "question" in answers:
        asked = list(answers["question"].unique())
    else:
        asked = [row.question for row in islice(store.answers(project, previews=True), 1)]
    if pool:
        answers = answers.assign(**{DECLARED: True})
    if kind:
        notes: list[str] = []
        answers = settle_kinds(answers, notes, kind)
        answers.attrs["notes"] = notes
    elif pool and not options.get("scale"):
        scales = {q.name: q.scale for q in pool.job.questions if q.scale and q.name in asked}
        options["scale"] = scales if "question" in answers else next(iter(scales.values()), None)
    if opinion is not True:
        own = list(filter(project.takes_as_opinion, asked))
        opinion = own == asked or [*(opinion or []), *own]
    audited = [*options.pop("audited", ()), *((row.task, row.question) for row in audit)]
    # Workers choose their own ids, so a model's name must not put one out of reach of a verdict.
    options["machines"] = options.get("machines") or []
    with only_reports_explained(answers):
        result = analyze(answers, opinion=opinion, audited=audited, **options)
    if len(asked) > 1 and "question" not in result.answers:
        # The others are comments. A lone question has no name in the results, and its gold has one.
        name = answers.loc[~find_comments(answers, []), "question"].iloc[0]
        return replace(result, summary=result.summary | {"question": name})
    return result


def amend(store: Store, project: Project, result: Analysis) -> Analysis:
    """Add what the model cannot know: unused gold, what did not display, and own verdicts."""
    for step in (_with_all_gold, doubt_undisplayed, with_overrides):
        result = step(store, project, result)
    return result


def _content(item: Any, task: str, project: Project) -> str:
    files = (_address(source, task, project) for source in (item.image, item.audio) if source)
    sides = (f"{x.name}: {_content(x, task, project)}" for x in getattr(item, "sides", ()))
    return " | ".join(filter(None, [item.text, *files, *sides]))


def _address(source: str, task: str, project: Project) -> str:
    if source.lower().startswith("data:"):  # too long for a cell
        return f"{project.url}/admin/{project.key}/item?{urlencode({'task': task})}"
    return urljoin(workers_link(project), source)


def _with_known_labels(answers: pd.DataFrame, known: list[tuple]) -> pd.DataFrame:
    if not known:
        return answers
    keys = [name for name in ("task", "question") if name in answers]
    table = pd.DataFrame(known, columns=["task", "question", KNOWN]).drop_duplicates(keys)
    return answers.merge(table[[*keys, KNOWN]], how="left", on=keys)


def _with_all_gold(store: Store, project: Project, result: Analysis) -> Analysis:
    """Add a hosted job's gold that the model had no use for."""
    with store.read() as connection:
        rows = gold_labels(connection, project.id)
    labels = result.labels
    keys = list(labels.index.names)
    if name := result.summary.get("question"):
        rows = [row for row in rows if row[1] == name]
    known = pd.DataFrame(rows, columns=["task", "question", "label"]).set_index(keys)[["label"]]
    known = known[~known.index.isin(labels.index[labels["gold"]])]
    if len(known):
        answers = labels["answers"].reindex(known.index, fill_value=0)
        known = known.assign(confidence=1.0, answers=answers, gold=True)
        flags = labels.select_dtypes(bool).columns.difference(known.columns)
        known = known.assign(**dict.fromkeys(flags, False))
        labels = pd.concat([labels[~labels.index.isin(known.index)], known]).sort_index()
    return replace(result, labels=labels)


def with_overrides(store: Store, project: Project, result: Analysis) -> Analysis:
    with store.read() as connection:
        overrides = read_overrides(connection, project.id)
    own = {worker: name for worker, name in overrides.items() if worker in result.workers.index}
    if not own:
        return result
    workers = result.workers.astype({"verdict": object, "reason": object})
    for worker, override in own.items():
        verdict = apply_override(Verdict(*workers.loc[worker, ["verdict", "reason"]]), override)
        workers.loc[worker, ["verdict", "reason"]] = verdict.name, verdict.reason
    verdicts = dict.fromkeys(result.summary["verdicts"], 0) | dict(
        workers["verdict"].value_counts()
    )
    overruled = {
        "verdicts": {name: int(n) for name, n in verdicts.items()},
        "model_verdicts": result.summary["verdicts"],
        "overrides": len(own),
    }
    return replace(
        result,
        workers=workers,
        summary=result.summary | overruled,
        notes=[*result.notes, f"The requester set {count(len(own), 'verdict')} on the dashboard."],
    )
