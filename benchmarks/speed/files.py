"""`read_answers` in each format, beside pandas reading the same file with no checks.

    python benchmarks/speed/files.py

The answers are simulated, with every column that the snippet records. Times are CPU seconds.
"""

from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd
from _timing import timed

from crowdtell.estimators import read_answers
from crowdtell.outputs.tables import write_table
from crowdtell.simulator import simulate

# How to write a format, how pandas reads it fastest, and the number of answers in a large file.
FORMATS = {
    "csv": (write_table, partial(pd.read_csv, parse_dates=["submitted_at"]), 500_000),
    "parquet": (pd.DataFrame.to_parquet, pd.read_parquet, 500_000),
    "jsonl": (
        partial(pd.DataFrame.to_json, orient="records", lines=True, date_format="iso"),
        partial(pd.read_json, lines=True),
        500_000,
    ),
    "xlsx": (
        partial(pd.DataFrame.to_excel, index=False),
        partial(pd.read_excel, engine="calamine"),
        50_000,
    ),
}

if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        for suffix, (write, peer, large) in FORMATS.items():
            for size in (5_000, large):
                answers = simulate(tasks=size // 5, workers=size // 100).answers
                answers["submitted_at"] = answers["submitted_at"].dt.tz_localize(None)
                write(answers, path := Path(folder, f"answers.{suffix}"))
                ours, theirs = (timed(partial(read, path))[0] for read in (read_answers, peer))
                print(
                    f"{suffix:8}{size:8,} answers  ours {ours:6.3f} s  pandas {theirs:6.3f} s  "
                    f"ratio {theirs / ours:4.1f}",
                    flush=True,
                )
