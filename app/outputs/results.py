"""An analysis as a folder of files."""

import json
from pathlib import Path

from crowdtell.estimators.analysis import Analysis

from .atomic import replacing
from .tables import write_table


def write_results(result: Analysis, out: str | Path, *, title: str = "Crowd job") -> Path:
    """Write labels.csv, workers.csv, summary.json and report.html; return the report's path."""
    out = Path(out)
    write_table(result.labels, out / "labels.csv")
    write_table(result.workers, out / "workers.csv")
    with replacing(out / "summary.json") as file:
        file.write(json.dumps(result.summary, default=str).encode())
    with replacing(out / "report.html") as file:
        file.write(result.workers.to_html().encode())
    return out / "report.html"
