"""From file to report, for each platform's export and each kind of question.

    python benchmarks/speed/exports.py [NAME...]

Crowds are simulated, and times are CPU seconds after imports. `pandas` only loads the same files.
A platform changes only the reading, so the other steps are timed for the kinds.
"""

import sys
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd
from _exports import EXPORTS
from _timing import timed

from crowdtell.estimators import analyze
from crowdtell.estimators.readers import Options, read_dataset
from crowdtell.outputs.results import write_results
from crowdtell.outputs.tables import write_table
from crowdtell.simulator import simulate

SIZES = (5_000, 100_000)
PRESETS = {
    "single": "demo",
    "multi": "emotions",
    "rating": "ratings",
    "survey": "survey",
    "pair": "pairs",
    "text": "transcripts",
    "machines": "demo",
}
SURVEY_ITEMS = 50


def crowd(kind: str, size: int) -> pd.DataFrame:
    tasks, workers, each = size // 5, size // 100, 5
    if kind == "survey":
        tasks, workers, each = SURVEY_ITEMS, size // SURVEY_ITEMS, size // SURVEY_ITEMS
    answers = simulate(PRESETS[kind], tasks=tasks, workers=workers, answers_per_task=each).answers
    if kind == "machines":  # a model gives the first answer to each task
        machine = ~answers["task"].duplicated()
        return answers.assign(machine=machine, worker=answers["worker"].mask(machine, "model"))
    return answers


def load_with_pandas(folder: Path) -> None:
    for path in folder.iterdir():
        if path.suffix.startswith(".json"):
            pd.read_json(path, lines=path.suffix == ".jsonl")
        else:
            pd.read_csv(path, sep="\t" if path.suffix == ".tsv" else ",", low_memory=False)


def measure(name: str, folder: Path, size: int, whole: bool) -> None:
    reading, dataset = timed(partial(read_dataset, [folder], Options()), runs=2)
    peer, _ = timed(partial(load_with_pandas, folder), runs=2)
    line = (
        f"{name:17}{size:8,}  pandas {peer:6.3f}  read {reading:6.3f} ({reading / peer:4.1f} times)"
    )
    if whole:
        fitting, result = timed(partial(analyze, dataset.with_content()), runs=2)
        writing, _ = timed(partial(write_results, result, folder / "out", dataset=dataset), runs=1)
        line += f"  analyze {fitting:6.2f}  outputs {writing:5.2f}"
    print(line, flush=True)


if __name__ == "__main__":
    wanted = sys.argv[1:] or [*(save.__name__ for save in EXPORTS), *PRESETS]
    for size in SIZES:
        choices = crowd("single", size)
        choices["text"] = "The text of the task " + choices["task"] + ", in some words"
        for save in (save for save in EXPORTS if save.__name__ in wanted):
            with TemporaryDirectory() as folder:
                save(choices, Path(folder))
                measure(save.__name__, Path(folder), size, whole=False)
        for kind in (kind for kind in PRESETS if kind in wanted):
            with TemporaryDirectory() as folder:
                write_table(crowd(kind, size), Path(folder, "answers.csv"))
                measure(kind, Path(folder), size, whole=True)
