"""An analysis as a folder of files."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import msgspec
import pandas as pd

from crowdtell.estimators.analysis import Analysis
from crowdtell.estimators.analysis.probabilities import probability_table
from crowdtell.estimators.phrases import count
from crowdtell.estimators.readers import Dataset
from crowdtell.estimators.spending import worth_another_answer
from crowdtell.report.pages import render_report
from crowdtell.report.terminal import findings
from crowdtell.report.view import describe
from crowdtell.report.view.exclusions import exclusions
from crowdtell.schema.cells import write_cell
from crowdtell.schema.strings import STR, is_str

from .atomic import replacing_together
from .audit import audit_sheet
from .cleaned import draft_cleaned
from .earlier import keep_edited, record_written
from .names import (
    AUDIT,
    EXCLUSIONS,
    LABELS,
    MACHINES,
    MORE_ANSWERS,
    PROBABILITIES,
    RANKING,
    REPORT,
    SUMMARY,
    WORKBOOK,
    WORKERS,
)
from .probabilities import probability_rows
from .prolific import make_roster
from .tables import write_csv

FORMAT = 1
MOST_WORKERS = 3_000  # in the report; workers.csv has them all


def write_results(
    result: Analysis,
    out: str | Path,
    *,
    title: str = "Crowd job",
    dataset: Dataset | None = None,
    xlsx: bool = False,
    cleaned: bool = False,
    tell: Callable[[str], None] = lambda text: None,
) -> Path:
    """Write every output, or on an error none.

    result: from `analyze`.
    out: the folder to write to.
    title: of the report.
    dataset: what the answers were read from, for its content and Prolific submissions.
    xlsx: also write the tables as one workbook.
    cleaned: also write the dataset's files without the excluded workers, which a survey or rules
        always bring.
    tell: is given the findings in a few lines, once the files are in place.

    Returns the report's path.

    >>> from crowdtell.estimators import analyze
    >>> from crowdtell.outputs.results import write_results
    >>> result = analyze([{"task": "t1", "worker": name, "label": "cat"} for name in "abc"])
    >>> write_results(result, "out", title="Pets").as_posix()
    'out/report.html'
    """
    out = Path(out)
    dataset = dataset or Dataset(result.answers, result.workers.index)
    people = dataset.workers.difference(result.machines.index, sort=False)
    roster = make_roster(result.workers, people, dataset.submissions)
    unanswered = _unanswered(result.labels, dataset.tasks)
    notes = result.notes + roster.notes
    if len(unanswered):
        notes.append(
            f"Gave no label to {count(len(unanswered), 'task')} that no one has answered yet."
        )
    result = replace(result, labels=_with_content(result.labels, dataset.content), notes=notes)
    labels, workers = _in_order(result.labels), _in_order(roster.workers)
    audit = audit_sheet(labels, result, dataset.options, out)
    if len(unanswered):
        labels = pd.concat([labels, _with_content(unanswered, dataset.content)])
    labels = _with_ids(labels, dataset.ids)
    more_answers = worth_another_answer(result)
    view = describe(result, MOST_WORKERS, more_answers)
    tables = {LABELS: labels, WORKERS: workers, MORE_ANSWERS: more_answers} | _optional(result)
    with replacing_together() as drafts:
        drafts.write(out / REPORT, render_report(view, title).encode())
        drafts.write(out / SUMMARY, _summary(result, view))
        for name, table in tables.items():
            if table is None:
                drafts.remove(out / name)  # an earlier one would pass for this run's
            else:
                write_csv(table, drafts.open(out / name), rounded=True)
        if audit:
            write_csv(audit.rows, drafts.open(out / audit.name))
        for name, ids in roster.lists.items():
            lines = "".join(f"{write_cell(each)}\n" for each in ids)
            drafts.write(out / "prolific" / f"{name}.txt", lines.encode())
        if xlsx:
            from .workbook import write_workbook

            sheets = {"Ranking": result.ranking} if len(result.ranking) else {}
            sheets |= {"Labels": labels, "Workers": workers, "Notes": pd.DataFrame({"note": notes})}
            write_workbook(sheets, drafts.open(out / WORKBOOK))
        else:
            drafts.remove(out / WORKBOOK)
        screened = cleaned or result.summary["survey"] or bool(result.summary["rules"])
        remarks = keep_edited(out, drafts) + draft_cleaned(result, dataset, out, drafts, screened)
    record_written(out)
    if audit and audit.name != AUDIT:
        remarks.append(f"The audit needs tasks that your sheet lacks: they are in {audit.name}.")
    tell("\n".join([findings(view), *remarks]))
    return out / REPORT


def _optional(result: Analysis) -> dict[str, pd.DataFrame | None]:
    """Tables by file name. None where this job has no such table."""
    # Dense, 100 labels would take more memory than all the rest of the job.
    soft_labels = probability_table(result.labellings, result.unanswered, result.items, dense=False)
    excluded = exclusions(result)
    return {
        PROBABILITIES: probability_rows(_in_order(soft_labels)) if soft_labels.size else None,
        EXCLUSIONS: None if excluded is None else _in_order(excluded),
        RANKING: result.ranking if len(result.ranking) else None,
        MACHINES: result.machines if len(result.machines) else None,
    }


def _unanswered(labels: pd.DataFrame, tasks: Sequence[str]) -> pd.DataFrame:
    waiting = pd.Index(list(tasks), name="task", dtype=STR)
    if len(waiting):
        waiting = waiting[~waiting.isin(labels.index.get_level_values("task"))]
    rows = pd.DataFrame(
        {"answers": 0, "needs_review": True, "gold": False, "audit": False}, waiting
    )
    if labels.index.nlevels > 1:
        return rows.assign(question="").set_index("question", append=True)
    return rows


def _with_content(labels: pd.DataFrame, content: pd.Series | None) -> pd.DataFrame:
    if content is None:
        return labels
    tasks = labels.index.get_level_values("task").astype(STR)
    shown = content[~content.index.duplicated()].reindex(tasks, fill_value="")
    return labels.assign(content=shown.array)


def _with_ids(labels: pd.DataFrame, ids: pd.DataFrame | None) -> pd.DataFrame:
    if ids is None:
        return labels
    tasks = labels.index.get_level_values("task").astype(STR)
    own = ids[~ids.index.duplicated()].reindex(tasks)
    return labels.assign(**{name: own[name].array for name in own.columns})


def _in_order(table: pd.DataFrame) -> pd.DataFrame:
    """With task 10 after task 9."""
    ids = table.index.get_level_values(0)
    if is_str(ids) and ids.str.isdigit().all():
        table = table.take(ids.str.len().argsort(kind="stable"))
    return table


def _summary(result: Analysis, view: dict[str, Any]) -> bytes:
    agreement = [
        {"question": row["question"], "level": row["level"], **row["figures"]}
        for row in view["agreement"]
    ]
    summary = {"format": FORMAT, **result.summary, "agreement": agreement, "notes": result.notes}
    compact = msgspec.json.encode(summary, enc_hook=lambda number: number.item())
    return msgspec.json.format(compact) + b"\n"
