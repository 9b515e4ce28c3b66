"""What a variant of the task costs workers: time, staying power and accuracy."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np
import pandas as pd

from crowdtell.schema import InputError

from ..machines import without_machines
from ..preparation import prepare
from .targets import agreement

FIRST_TASKS = 10
MIN_PAIRS = 6  # with fewer, a signed-rank test cannot reach p < 0.05
PAIRED = ["first", "second", "measure", "workers", "first_median", "second_median"]


@dataclass(frozen=True)
class Burden:
    """Variants side by side. To stay is to do `stay` tasks or more.

    variants: by variant, `workers`, `stayed`, `answers`, `median_seconds` a task, the shares of
        workers who `left` without staying and who `left_early` (within ten tasks), and the median
        `accuracy` of those who stayed.
    dropout: by number of tasks, the share of each variant's workers who did at least so many.
    paired: for each two variants and each `measure`, over the `workers` who stayed in both: the
        medians, Pearson's `correlation`, and the `p_value` of Wilcoxon's signed-rank test. It has
        no rows where too few workers are in both.
    """

    stay: int
    variants: pd.DataFrame
    dropout: pd.DataFrame
    paired: pd.DataFrame


def compare_variants(
    answers: pd.DataFrame, gold: pd.Series | None = None, stay: int = 100
) -> Burden:
    """Measure what each variant of a task costs workers in time, dropout and accuracy.

    answers: an answers table whose `variant` column has two values or more.
    gold: true labels by task. Without it, accuracy is agreement with the majority of all variants.
    stay: the number of tasks from which a worker counts as having stayed.

    Returns a `Burden`, with the tables `variants`, `dropout` and `paired`.

    >>> import pandas as pd
    >>> from crowdtell.estimators import compare_variants
    >>> from crowdtell.simulator import simulate
    >>> crowds = [simulate(tasks=20, workers=6, variant=name) for name in ("hold", "none")]
    >>> burden = compare_variants(pd.concat([crowd.answers for crowd in crowds]), stay=10)
    >>> burden.variants["answers"].to_dict()
    {'hold': 100, 'none': 100}
    """
    if "variant" not in answers or answers["variant"].nunique() < 2:
        raise InputError("comparing variants needs a `variant` column with two values or more")
    # A worker counts once in each variant, even on a task that they met in another.
    answers = without_machines(answers.dropna(subset=["variant", "worker"]), [])
    by_variant_and_worker = answers.groupby(["variant", "worker"], observed=True)
    prepared = prepare(answers.assign(worker=by_variant_and_worker.ngroup()), gold)
    tasks = prepared.answers.drop_duplicates(["worker", "task"])
    tasks = tasks.reindex(columns=["variant", "worker", "seconds"])

    workers = tasks.groupby("worker")["seconds"].agg(tasks="size", seconds="median")
    workers = workers.join(agreement(prepared.answers, None if gold is None else prepared.gold))
    workers.index = by_variant_and_worker.size().index[workers.index]
    done, stayers = workers["tasks"], workers[workers["tasks"] >= stay]
    variants = {
        "workers": done.groupby("variant").size(),
        "stayed": (done >= stay).groupby("variant").sum(),
        "answers": done.groupby("variant").sum(),
        "median_seconds": tasks.groupby("variant")["seconds"].median(),
        "left": (done < stay).groupby("variant").mean(),
        "left_early": (done <= FIRST_TASKS).groupby("variant").mean(),
        "accuracy": stayers["accuracy"].groupby("variant").median(),
    }
    return Burden(stay, pd.DataFrame(variants), _dropout(done), _paired(stayers))


def _dropout(done: pd.Series) -> pd.DataFrame:
    steps = pd.Index(np.unique([1, *done, *(done + 1)]), name="tasks")
    curves = {
        variant: 1 - np.searchsorted(np.sort(counts), steps) / len(counts)
        for variant, counts in done.groupby("variant")
    }
    return pd.DataFrame(curves, steps)


def _paired(stayers: pd.DataFrame) -> pd.DataFrame:
    rows = []
    for measure in ("accuracy", "seconds"):
        wide = stayers[measure].unstack("variant")
        for first, second in combinations(wide.columns, 2):
            both = wide[[first, second]].dropna()
            if len(both) >= MIN_PAIRS:
                rows.append([first, second, measure, len(both), *both.median(), *_test(both)])
    return pd.DataFrame(rows, columns=[*PAIRED, "correlation", "p_value"])


def _test(both: pd.DataFrame) -> tuple[float, float]:
    from scipy.stats import wilcoxon  # slow to load, and few jobs have workers in two variants

    first, second = both.to_numpy().T
    p_value = wilcoxon(first, second).pvalue if any(first != second) else 1
    return both.corr().to_numpy()[0, 1], p_value
