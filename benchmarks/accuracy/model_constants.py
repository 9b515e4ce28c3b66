"""Pick the model's fitted constants without each source in turn, and score that source.

    python benchmarks/accuracy/model_constants.py DATA [--together a,b ...]

DATA is as for model_real.py. --together names sets from one source, which are left out as one.
The form of the model and its other constants were chosen with every set in view, so even these
figures are somewhat optimistic.
"""

import argparse
from dataclasses import replace
from itertools import product
from pathlib import Path

import pandas as pd
from model_real import CORE, RealSet, default_model, read_sets, scorecard, with_constants

SINGLE = [
    {
        "SHARED_ERROR": e,
        "PATTERN_EFFECT": p,
        "CLASS_EFFECT": c,
        "VOTE_POWER": v,
        "EVIDENCE_POWER": w,
    }
    for e, p, c, (v, w) in product(
        (0.03, 0.045), (1.5, 3), (0.5, 0.8), ((0.75, 0), (0.6, 0.1), (0.5, 0.2))
    )
]
MULTI = [
    {"TICK_CORRELATION": correlation, "OVERLOOKED": overlooked}
    for correlation, overlooked in product((0.01, 0.02, 0.05), (0, 1.5, 3))
]


def left_out(crowds: list[RealSet], grid: list[dict], sources: dict[str, str]) -> pd.DataFrame:
    tables = []
    for values in grid:
        with with_constants(**values):
            tables.append(scorecard(default_model, crowds))
    rows = []
    for crowd in crowds:
        source = sources.get(crowd.name, crowd.name)
        others = [each.name for each in crowds if sources.get(each.name, each.name) != source]
        rows.append(max(tables, key=lambda table: merit(table.loc[others])).loc[crowd.name])
    return pd.DataFrame(rows)


def merit(table: pd.DataFrame) -> float:
    means = table.mean().fillna(0)
    return means[["acc", "acc3", "f1", "f1_spam"]].sum() - means["ece"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--together", nargs="*", default=[])
    options = parser.parse_args()
    sources = {name: group for group in options.together for name in group.split(",")}
    crowds = [replace(each, answers=each.answers[CORE]) for each in read_sets(options.data)]
    table = pd.concat(
        left_out([each for each in crowds if each.multi == multi], grid, sources)
        for multi, grid in ((False, SINGLE), (True, MULTI))
    )
    table.loc["mean"] = table.mean()
    print(table.round(3).to_string(na_rep=""))


if __name__ == "__main__":
    main()
