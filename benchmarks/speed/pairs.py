"""A million simulated comparisons beside evalica and arena-rank, in CPU seconds.

    python benchmarks/speed/pairs.py

Every system starts from the same data frame of text ids. evalica's bootstrap is timed for a few
resamples, and scaled to its default of a thousand.
"""

import tracemalloc
from functools import partial

import evalica
import numpy as np
import pandas as pd
from _timing import timed
from arena_rank.models.bradley_terry import BradleyTerry as ArenaRank
from arena_rank.utils.data_utils import PairDataset
from threadpoolctl import threadpool_limits

from crowdtell.estimators import BradleyTerry, analyze
from crowdtell.simulator import simulate

RESAMPLES, DEFAULT_RESAMPLES = 4, 1000


def comparisons(count: int, items: int) -> pd.DataFrame:
    sizes = {"tasks": count, "workers": count // 500, "answers_per_task": 1}
    crowd = simulate("pairs", items=items, prompts=0, **sizes)
    return crowd.answers[["worker", "left", "right", "label"]]


def outcomes(table: pd.DataFrame, left: object, right: object, tie: object) -> np.ndarray:
    sides = [table["label"] == table["left"], table["label"] == table["right"]]
    return np.array([left, right, tie], object)[np.select(sides, [0, 1], 2)]


def by_arena_rank(battles: pd.DataFrame) -> None:
    dataset = PairDataset.from_pandas(battles)
    found = ArenaRank(len(dataset.competitors)).compute_ratings_and_cis(dataset, 0.1)
    np.asarray(found["rating_upper"])  # JAX computes in the background


def show(name: str, ours: float, peer: float, target: int) -> None:
    print(f"{name:32} {ours:6.3f} s  peer {peer:7.2f} s  ratio {peer / ours:6.1f}  target {target}")


def race(count: int, items: int) -> None:
    print(f"{count:,} comparisons among {items} items")
    table = comparisons(count, items)
    winners = outcomes(table, evalica.Winner.X, evalica.Winner.Y, evalica.Winner.Draw).tolist()
    given = table["left"], table["right"], winners
    ours, _ = timed(partial(BradleyTerry().fit, table))
    show("BradleyTerry, evalica", ours, timed(partial(evalica.bradley_terry, *given))[0], 3)

    ours, _ = timed(lambda: analyze(table).ranking)
    options = {"n_resamples": RESAMPLES, "bootstrap_method": "percentile"}
    few, _ = timed(partial(evalica.bootstrap, evalica.bradley_terry, *given, **options))
    show("analyze, evalica's bootstrap", ours, few / (RESAMPLES + 1) * DEFAULT_RESAMPLES, 2)
    battles = table.rename(columns={"left": "model_a", "right": "model_b"})
    battles["winner"] = outcomes(table, "model_a", "model_b", "tie")
    for run in ("first run", "compiled"):
        theirs, _ = timed(partial(by_arena_rank, battles), runs=1)
        show(f"analyze, arena-rank ({run})", ours, theirs, 2)


def memory(count: int, items: int) -> None:
    table = comparisons(count, items)
    took, _ = timed(partial(analyze, table), runs=1)
    tracemalloc.start()
    analyze(table)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    print(f"{count:,} comparisons among {items:,} items: {took:.1f} s, {peak / 1e6:,.0f} MB")


if __name__ == "__main__":
    with threadpool_limits(1):
        race(1_000_000, 200)
        race(30_000, 50)
        for count in (250_000, 1_000_000):
            memory(count, 100_000)
