"""What a variant of the task costs workers: time, dropout and accuracy."""

from dataclasses import dataclass
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from crowdtell.schema import InputError

from ..job import Job
from ..machines import without_machines
from ..preparation import Prepared, as_answers, prepare
from .dropout import follow_workers, share_reaching
from .targets import measure_accuracy

FIRST_TASKS = 10
MIN_PAIRS = 6  # with fewer, a signed-rank test cannot reach p < 0.05
PAIRED = ["first", "second", "measure", "workers", "first_median", "second_median"]


@dataclass(frozen=True)
class Burden:
    """Variants side by side. To stay is to do `stay` tasks or more.

    variants: by variant, `workers`, `stayed`, `answers`, `median_seconds` a task, the shares of
        workers who `left` without staying and who `left_early` (within ten tasks), and the median
        `accuracy` of those who stayed. A worker who is still at work, by `submitted_at`, or who
        ran out of tasks has not left.
    dropout: by number of tasks, the share of each variant's workers who do at least so many.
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
    answers = as_answers(answers)
    if not {"variant", "worker"} <= set(answers) or answers["variant"].nunique() < 2:
        raise InputError(
            "comparing variants needs workers, and a `variant` with two values or more"
        )
    # A worker counts once in each variant, even on a task that they met in another.
    answers = without_machines(answers.dropna(subset=["variant", "worker"]), [])
    by_variant_and_worker = answers.groupby(["variant", "worker"], observed=True)
    prepared = prepare(answers.assign(worker=by_variant_and_worker.ngroup()), gold)
    tasks = prepared.answers.drop_duplicates(["worker", "task"])
    tasks = tasks.reindex(columns=["variant", "worker", "seconds", "submitted_at"])
    by_variant = tasks.groupby("variant", observed=True)
    followed = {variant: follow_workers(rows) for variant, rows in by_variant}

    def share_left(before: int) -> pd.Series:
        shares = {name: share_reaching(each, np.array(before)) for name, each in followed.items()}
        return 1 - pd.Series(shares)

    workers = tasks.groupby("worker")["seconds"].agg(tasks="size", seconds="median")
    workers["accuracy"] = _accuracy(prepared, by_gold=gold is not None)
    workers.index = by_variant_and_worker.size().index[workers.index]
    done, stayers = workers["tasks"], workers[workers["tasks"] >= stay]
    variants = {
        "workers": done.groupby("variant", observed=True).size(),
        "stayed": (done >= stay).groupby("variant", observed=True).sum(),
        "answers": by_variant.size(),
        "median_seconds": by_variant["seconds"].median(),
        "left": share_left(before=stay),
        "left_early": share_left(before=FIRST_TASKS + 1),
        "accuracy": stayers["accuracy"].groupby("variant", observed=True).median(),
    }
    table = pd.DataFrame(variants).rename_axis("variant")
    return Burden(stay, table, _dropout(followed), _paired(stayers))


def _accuracy(prepared: Prepared, by_gold: bool) -> pd.Series:
    try:
        job = Job(prepared)
    except InputError:  # as for a scale in unknown order. Time and dropout can still be compared
        return pd.Series(dtype=float)
    return measure_accuracy(job, by_gold)["accuracy"]


def _dropout(followed: dict[Any, pd.DataFrame]) -> pd.DataFrame:
    """A curve is missing beyond the most tasks that any of its workers was followed for."""
    done = pd.concat(followed.values())["tasks"]
    steps = np.unique(np.clip([*done, *(done + 1), 1], 1, done.max()))
    curves = {
        variant: np.where(steps <= each["tasks"].max(), share_reaching(each, steps), np.nan)
        for variant, each in followed.items()
    }
    return pd.DataFrame(curves, pd.Index(steps, name="tasks"))


def _paired(stayers: pd.DataFrame) -> pd.DataFrame:
    rows = []
    for measure in ("accuracy", "seconds"):
        wide = stayers[measure].unstack("variant")
        for first, second in combinations(wide.columns, 2):
            both = wide[[first, second]].dropna()
            if len(both) >= MIN_PAIRS:
                rows.append(
                    [first, second, measure, len(both), *both.median(), *_correlation_and_p(both)]
                )
    return pd.DataFrame(rows, columns=[*PAIRED, "correlation", "p_value"])


def _correlation_and_p(both: pd.DataFrame) -> tuple[float, float]:
    from scipy.stats import wilcoxon  # slow to load, and few jobs have workers in two variants

    first, second = both.to_numpy().T  # the signed-rank test is from Wilcoxon (1945)
    p_value = wilcoxon(first, second).pvalue if any(first != second) else 1
    return both.corr().to_numpy()[0, 1], p_value
