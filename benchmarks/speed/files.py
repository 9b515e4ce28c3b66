"""`read_answers` in each format, beside pandas reading the same file with no checks.

    python benchmarks/speed/files.py

The answers are simulated: with every column that the snippet records, and with only task, worker
and label. Times are CPU seconds. The last lines show how time grows with a table's width and with a
label's commas.
"""

from collections.abc import Callable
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
    "csv": (write_table, pd.read_csv, 500_000),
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


def compare(path: Path, peer: Callable, name: str) -> None:
    ours, theirs = (timed(partial(read, path))[0] for read in (read_answers, peer))
    print(
        f"{name:40} ours {ours:6.3f} s  pandas {theirs:6.3f} s  {ours / theirs:5.2f} times as long"
    )


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        for suffix, (write, peer, large) in FORMATS.items():
            path = Path(folder, f"answers.{suffix}")
            for size in (5_000, large):
                answers = simulate(tasks=size // 5, workers=size // 100).answers
                answers["submitted_at"] = answers["submitted_at"].dt.tz_localize(None)
                write(answers, path)
                dates = {"parse_dates": ["submitted_at"]} if suffix == "csv" else {}
                compare(path, partial(peer, **dates), f"{suffix}, {size:,} answers")
            write(answers[["task", "worker", "label"]], path)
            compare(path, peer, f"{suffix}, {large:,} answers, 3 columns")
        path = Path(folder, "answers.csv")
        for tasks in (2_000, 20_000):
            cells = {f"t{n}": ["ab"[n % 2]] * 5 for n in range(tasks)}
            pd.DataFrame({"worker": list("vwxyz")} | cells).to_csv(path, index=False)
            compare(path, pd.read_csv, f"5 workers by {tasks:,} tasks")
        for length in (200_000, 2_000_000):
            path.write_text(f'task,worker,label\n1,a,"{"a," * (length // 2)}"\n1,b,a\n')
            compare(path, pd.read_csv, f"a label of {length:,} characters")
