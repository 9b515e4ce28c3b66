"""What a worker does to ask a chatbot: copy the task, leave the page, and paste the reply."""

from collections.abc import Hashable, Iterator

import numpy as np
import pandas as pd

from ...constants import FAIR_SHARE, PRIOR_ANSWERS
from ...phrases import count

COUNTS = ("copies", "pastes", "keys", "away_seconds")
AWAY = 1.0  # seconds; a shorter absence may be an accident
SHORTEST_TEXT, LEAST_PASTED = 20, 100  # characters, in one answer and in all
TYPED = 0.25  # keys for each character, below which a text was not typed

Flag = tuple[Hashable, str]


def by_conduct(answers: pd.DataFrame, notes: list[str]) -> list[Flag]:
    """Workers and their evidence. `answers` is the table as given, free text included."""
    clipboard = (answers[name] for name in COUNTS[:2] if name in answers)
    if not any((pd.to_numeric(each, errors="coerce") > 0).any() for each in clipboard):
        return []
    answers = answers.reset_index(drop=True)
    counts = answers.reindex(columns=COUNTS).apply(pd.to_numeric, errors="coerce").astype(float)
    # Counts are for a whole task, and so are repeated for each of its questions.
    keys = [answers["worker"], answers.get("task", answers.index)]
    tasks = counts.groupby(keys, observed=True).max()
    tasks["written"] = _lengths(answers).groupby(keys, observed=True).sum()
    return [*_clipboard_and_absence(tasks, notes), *_pasted_texts(tasks, notes)]


def _lengths(answers: pd.DataFrame) -> pd.Series:
    """Of the answers that may be written text."""
    labels = answers["label"] if "label" in answers else pd.Series("", answers.index)
    lengths = pd.Series([len(x) if isinstance(x, str) else 0 for x in labels], answers.index)
    if "kind" in answers:
        lengths *= answers["kind"].isna() | answers["kind"].isin(["text", ""])
    return lengths * (lengths >= SHORTEST_TEXT)


def _clipboard_and_absence(tasks: pd.DataFrame, notes: list[str]) -> Iterator[Flag]:
    tasks = tasks[tasks["away_seconds"].notna()]
    away, copied = tasks["away_seconds"] >= AWAY, tasks["copies"] > 0
    workers = _by_worker(away & (copied | (tasks["pastes"] > 0)), copied=away & copied)
    workers = workers[workers["of"] >= PRIOR_ANSWERS]
    frequent = workers[(workers["times"] >= PRIOR_ANSWERS) & (2 * workers["times"] > workers["of"])]
    if _the_job_asks_it(frequent, workers, "copy or paste and leave the page", notes):
        return
    for worker, times, of, copies in frequent.itertuples():
        did = "Copied the content" if 2 * copies > times else "Used the clipboard"
        yield worker, f"{did}, left the page and came back on {times:,} of {count(of, 'task')}."


def _pasted_texts(tasks: pd.DataFrame, notes: list[str]) -> Iterator[Flag]:
    tasks = tasks[(tasks["written"] > 0) & tasks["keys"].notna()]
    quoted = (tasks["copies"] > 0) & ~(tasks["away_seconds"] >= AWAY)  # from the task itself
    pasted = (tasks["pastes"] > 0) & (tasks["keys"] < TYPED * tasks["written"]) & ~quoted
    workers = _by_worker(pasted, written=tasks["written"] * pasted, keys=tasks["keys"] * pasted)
    mostly = 2 * workers["times"] >= workers["of"]
    frequent = workers[mostly & (workers["written"] >= LEAST_PASTED)]
    if _the_job_asks_it(frequent, workers, "paste their text", notes):
        return
    for worker, times, of, written, keys in frequent.itertuples():
        yield (
            worker,
            f"Pasted {times:,} of {count(of, 'text')}: {written:,} characters, "
            f"with {keys:,} keys pressed.",
        )


def _by_worker(done: pd.Series, **totals: pd.Series) -> pd.DataFrame:
    table = pd.DataFrame({"times": done, "of": 1, **totals})
    return table.groupby(level=0, observed=True).sum().astype(np.int64)


def _the_job_asks_it(some: pd.DataFrame, of: pd.DataFrame, do: str, notes: list[str]) -> bool:
    """As where workers must look things up."""
    asks = len(of) >= PRIOR_ANSWERS and len(some) > (1 - FAIR_SHARE) * len(of)
    if asks:
        notes.append(
            f"{len(some):,} of {count(len(of), 'worker')} usually {do}. The tasks may call for "
            "that, so no one is flagged for it. If they do not, a chatbot may be answering."
        )
    return asks
