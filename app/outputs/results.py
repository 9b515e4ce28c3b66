"""An analysis as a folder of files."""

from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import BinaryIO

import msgspec
import pandas as pd

from crowdtell.estimators.analysis import Analysis
from crowdtell.estimators.readers import Dataset, read_gold
from crowdtell.estimators.readers.gold import AUDIT_COLUMN
from crowdtell.estimators.spending import worth_another_answer
from crowdtell.report.pages import render_report
from crowdtell.report.terminal import findings
from crowdtell.report.view import describe
from crowdtell.schema import InputError
from crowdtell.schema.cells import write_cell

from .atomic import replacing
from .prolific import make_roster
from .tables import write_csv

FORMAT = 1
ALWAYS_WRITTEN = ("labels.csv", "workers.csv", "summary.json", "report.html", "more_answers.csv")
MOST_WORKERS = 3_000  # in the report; workers.csv has them all
WORKBOOK = "results.xlsx"


def write_results(
    result: Analysis,
    out: str | Path,
    *,
    title: str = "Crowd job",
    dataset: Dataset | None = None,
    xlsx: bool = False,
    tell: Callable[[str], None] = lambda text: None,
) -> Path:
    """Write every output, or on an error none, and return the report's path.

    `dataset` is what the answers were read from, for its Prolific submissions. `tell` is given the
    findings in a few lines, once the files are in place.
    """
    out = Path(out)
    dataset = dataset or Dataset(result.answers, result.workers.index)
    roster = make_roster(result.workers, dataset.workers, dataset.submissions)
    result = replace(result, notes=result.notes + roster.notes)
    labels, workers = _for_reading(result.labels), _for_reading(roster.workers)
    view = describe(result, MOST_WORKERS)
    agreement = [{key: row[key] for key in ("question", "alpha")} for row in view["agreement"]]
    summary = {"format": FORMAT, **result.summary, "agreement": agreement, "notes": result.notes}
    with ExitStack() as drafts:

        def draft(name: str) -> BinaryIO:
            return drafts.enter_context(replacing(out / name))

        draft("report.html").write(render_report(view, title).encode())
        write_csv(labels, draft("labels.csv"))
        write_csv(workers, draft("workers.csv"))
        draft("summary.json").write(_json(summary))
        write_csv(worth_another_answer(result).round(4), draft("more_answers.csv"))
        if not _holds_work(out / "audit.csv"):
            write_csv(
                labels.loc[labels["audit"], []].assign(**{AUDIT_COLUMN: ""}), draft("audit.csv")
            )
        for name, ids in roster.lists.items():
            draft(f"prolific/{name}.txt").write("".join(f"{write_cell(i)}\n" for i in ids).encode())
        if xlsx:
            from .workbook import write_workbook

            notes = pd.DataFrame({"note": result.notes})
            write_workbook({"Labels": labels, "Workers": workers, "Notes": notes}, draft(WORKBOOK))
    tell(findings(view))
    return out / "report.html"


def _for_reading(table: pd.DataFrame) -> pd.DataFrame:
    """With figures rounded, and with task 10 after task 9."""
    ids = table.index.get_level_values(0)
    if ids.dtype == "str" and ids.str.isdigit().all():
        table = table.take(ids.str.len().argsort(kind="stable"))
    return table.round({name: 4 for name in table if name != "label"})


def _json(summary: dict) -> bytes:
    compact = msgspec.json.encode(summary, enc_hook=lambda number: number.item())
    return msgspec.json.format(compact) + b"\n"


def _holds_work(audit: Path) -> bool:
    """Whether someone has begun to fill in the audit sheet, which must then be left alone."""
    try:
        return audit.exists() and not read_gold(audit).empty
    except InputError:
        return True
