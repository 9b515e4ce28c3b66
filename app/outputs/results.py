"""An analysis as a folder of files."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import BinaryIO

import msgspec
import pandas as pd

from crowdtell.estimators.analysis import Analysis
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
from .probabilities import probability_rows
from .prolific import make_roster
from .tables import write_csv

FORMAT = 1
ALWAYS_WRITTEN = ("labels.csv", "workers.csv", "summary.json", "report.html", "more_answers.csv")
MOST_WORKERS = 3_000  # in the report; workers.csv has them all
EXCLUSIONS = "exclusions.csv"
WORKBOOK, PROBABILITIES, RANKING = "results.xlsx", "probabilities.csv", "ranking.csv"
MACHINES = "machines.csv"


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
    labels, workers = _for_reading(result.labels), _for_reading(roster.workers)
    ranking = result.ranking.round(4)
    audit = audit_sheet(labels, result, dataset.options, out)
    if len(unanswered):
        labels = pd.concat([labels, _with_content(unanswered, dataset.content)])
    view = describe(result, MOST_WORKERS)
    agreement = [
        {"question": row["question"], "level": row["level"], **row["figures"]}
        for row in view["agreement"]
    ]
    summary = {"format": FORMAT, **result.summary, "agreement": agreement, "notes": result.notes}
    with replacing_together() as drafts:

        def draft(name: str) -> BinaryIO:
            return drafts.open(out / name)

        draft("report.html").write(render_report(view, title).encode())
        write_csv(labels, draft("labels.csv"))
        write_csv(workers, draft("workers.csv"))
        draft("summary.json").write(_json(summary))
        write_csv(worth_another_answer(result).round(4), draft("more_answers.csv"))
        if result.probabilities.size:
            write_csv(probability_rows(_in_order(result.probabilities)), draft(PROBABILITIES))
        else:
            drafts.remove(out / PROBABILITIES)
        if (excluded := exclusions(result)) is None:
            drafts.remove(out / EXCLUSIONS)  # it would pass for this run's
        else:
            write_csv(_for_reading(excluded), draft(EXCLUSIONS))
        if len(ranking):
            write_csv(ranking, draft(RANKING))
        else:
            drafts.remove(out / RANKING)
        if len(result.machines):
            write_csv(result.machines.round(4), draft(MACHINES))
        else:
            drafts.remove(out / MACHINES)
        if audit:
            write_csv(audit[1], draft(audit[0]))
        for name, ids in roster.lists.items():
            draft(f"prolific/{name}.txt").write("".join(f"{write_cell(i)}\n" for i in ids).encode())
        if xlsx:
            from .workbook import write_workbook

            sheets = {"Labels": labels, "Workers": workers, "Notes": pd.DataFrame({"note": notes})}
            sheets = {"Ranking": ranking} | sheets if len(ranking) else sheets
            write_workbook(sheets, draft(WORKBOOK))
        else:
            drafts.remove(out / WORKBOOK)  # it would pass for this run's
        screened = cleaned or result.summary["survey"] or bool(result.summary["rules"])
        remarks = keep_edited(out, drafts) + draft_cleaned(result, dataset, out, drafts, screened)
    record_written(out)
    if audit and audit[0] != "audit.csv":
        remarks.append(f"The audit needs tasks that your sheet lacks: they are in {audit[0]}.")
    tell("\n".join([findings(view), *remarks]))
    return out / "report.html"


def _unanswered(labels: pd.DataFrame, tasks: Sequence[str]) -> pd.DataFrame:
    waiting = pd.Index(list(tasks), name="task", dtype=STR)
    if len(waiting):
        waiting = waiting[~waiting.isin(labels.index.get_level_values("task"))]
    rows = pd.DataFrame(
        {"answers": 0, "needs_review": True, "gold": False, "audit": False}, waiting
    )
    return (
        rows.assign(question="").set_index("question", append=True)
        if labels.index.nlevels > 1
        else rows
    )


def _with_content(labels: pd.DataFrame, content: pd.Series | None) -> pd.DataFrame:
    if content is None:
        return labels
    tasks = labels.index.get_level_values("task").astype(STR)
    shown = content[~content.index.duplicated()].reindex(tasks, fill_value="")
    return labels.assign(content=shown.array)


def _for_reading(table: pd.DataFrame) -> pd.DataFrame:
    return _in_order(table).round({name: 4 for name in table if name != "label"})


def _in_order(table: pd.DataFrame) -> pd.DataFrame:
    """With task 10 after task 9."""
    ids = table.index.get_level_values(0)
    if is_str(ids) and ids.str.isdigit().all():
        table = table.take(ids.str.len().argsort(kind="stable"))
    return table


def _json(summary: dict) -> bytes:
    compact = msgspec.json.encode(summary, enc_hook=lambda number: number.item())
    return msgspec.json.format(compact) + b"\n"
