"""Choose the default model's constants on real crowds, and score them on sources left out.

    python benchmarks/accuracy/model_constants.py DATA [--together a,b ...]

DATA is as for model_real.py. --together names sets from one source, which are left out as one.
For each source, the blend is fitted afresh on the others, and the thresholds of the verdicts and
of multi-select are picked from a grid on the others. Then that source is scored.
"""

import argparse
from collections.abc import Callable
from contextlib import ExitStack
from itertools import product
from pathlib import Path
from types import ModuleType
from typing import NamedTuple
from unittest.mock import patch

import numpy as np
import pandas as pd
from model_real import RealSet, default_model, read_sets, score_multi, scorecard, verdict_scores
from scipy.optimize import least_squares
from scipy.special import expit

from crowdtell.estimators.fit import ROUNDS
from crowdtell.estimators.job import Job
from crowdtell.estimators.kinds.prior import Prior
from crowdtell.estimators.kinds.single import SingleChoice, blend
from crowdtell.estimators.model import multi
from crowdtell.estimators.preparation import prepare
from crowdtell.estimators.verdicts import verdicts

# Anything laxer excludes over 1 % of a simulated crowd with no bad workers.
VERDICT_GRID = {"POOR_BY": (0.1, 0.12, 0.14), "POOR_SURE": (0.73, 0.77, 0.81, 0.85)}
MULTI_GRID = {"SHARED": (0.08, 0.16, 0.3), "OVERLOOKED": (0, 0.3, 0.6), "RIDGE": (0.5, 2)}
MOST_TASKS = 1000


class View(NamedTuple):
    """What the blend reads of some tasks, and which of their candidates is true."""

    name: str
    evidence: tuple
    real: np.ndarray
    true: np.ndarray

    def errors(self, weights: np.ndarray) -> np.ndarray:
        beliefs = expit(blend.Blend(*weights).scores(*self.evidence)) * self.real + 1e-12
        return (beliefs / beliefs.sum(axis=0) - self.true).ravel() / np.sqrt(self.true.shape[1])


def uneven(crowd: RealSet) -> RealSet:
    """Tasks with one, two or three answers, as in a job that stops early."""
    three = crowd.dealt(3, seed=1)
    task = three.answers["task"]
    split = (task.factorize()[0] % 2 == 0) & ~task.duplicated()
    truth = pd.concat([three.truth, three.truth.add_suffix("+")])
    answers = three.answers.assign(task=task.mask(split, task + "+"))
    return RealSet(crowd.name, False, answers, truth[truth.index.isin(answers["task"])])


def view(crowd: RealSet) -> View:
    job = Job(prepare(crowd.answers), opinion=False)
    (asked,) = job.asked
    model = SingleChoice(asked.question)
    model.fit(Prior.flat(len(job.workers)), sum(ROUNDS))
    truth = crowd.truth.sample(min(MOST_TASKS, len(crowd.truth)), random_state=0)
    tasks, candidates = job.items.get_indexer(truth.index), model.candidates
    odds, margins = model.evidence()
    job_wide = model.spread(), model.confusions.strength
    evidence = odds[:, tasks], margins[:, tasks], asked.question.answers[tasks], *job_wide
    true = candidates.label[:, tasks] == asked.labels.get_indexer(truth)
    return View(crowd.name, evidence, candidates.real[:, tasks], true)


def fit_blend(views: list[View]) -> blend.Blend:
    """The least Brier score, every set weighing the same."""
    start = [1, -0.5, 1, 0, 0, 0]
    found = least_squares(lambda x: np.concatenate([v.errors(x) for v in views]), start, ftol=1e-5)
    return blend.Blend(*found.x.round(3).tolist())


def search(
    module: ModuleType, grid: dict[str, tuple], crowds: list[RealSet], score: Callable
) -> pd.DataFrame:
    """Scores by set and by point of the grid."""
    rows = {}
    for point in product(*grid.values()):
        with patch.multiple(module, **dict(zip(grid, point, strict=True))):
            rows |= {(crowd.name, point): score(crowd) for crowd in crowds}
    return pd.DataFrame(
        [{"set": name, "point": point, **row} for (name, point), row in rows.items()]
    )


def best_verdicts(scores: pd.DataFrame) -> dict[str, float]:
    """Wronging a good worker weighs ten times as much as missing a bad one, and 1 % is the cap."""
    mean = scores.drop(columns="set").groupby("point").mean()
    worth = mean["caught3"] - 10 * mean["wronged3"] - (mean["wronged3"] > 0.01)
    return dict(zip(VERDICT_GRID, worth.idxmax(), strict=True))


def best_multi(scores: pd.DataFrame) -> dict[str, float]:
    worth = scores.drop(columns="set").groupby("point").mean().sum(axis=1)
    return dict(zip(MULTI_GRID, worth.idxmax(), strict=True))


def score_verdicts(crowd: RealSet) -> dict[str, float]:
    verdict = default_model(crowd.dealt(3, seed=1).answers)[1]["verdict"]
    return verdict_scores(verdict, crowd.accuracies())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--together", nargs="*", default=[])
    options = parser.parse_args()
    crowds = list(read_sets(options.data))
    singles, multis = ([c for c in crowds if c.multi == kind] for kind in (False, True))
    views = [view(each) for c in singles for each in (c, c.dealt(3, seed=1), uneven(c))]
    by_verdicts = search(verdicts, VERDICT_GRID, singles, score_verdicts)
    by_multi = search(multi, MULTI_GRID, multis, lambda c: score_multi(default_model, c))
    print("On every set:", fit_blend(views), best_verdicts(by_verdicts), best_multi(by_multi))

    joined = [names.split(",") for names in options.together]
    sources = joined + [[c.name] for c in crowds if not any(c.name in names for names in joined)]
    tables = []
    for names in sources:
        with ExitStack() as stack:
            weights = fit_blend([v for v in views if v.name not in names])
            stack.enter_context(patch.object(blend, "BLEND", weights))
            for module, best, scores in (
                (verdicts, best_verdicts, by_verdicts),
                (multi, best_multi, by_multi),
            ):
                stack.enter_context(
                    patch.multiple(module, **best(scores[~scores["set"].isin(names)]))
                )
            tables.append(scorecard(default_model, [c for c in crowds if c.name in names]))
    table = pd.concat(tables)
    table.loc["mean, each source left out"] = table.mean()
    print(table.round(3).to_string(na_rep=""))


if __name__ == "__main__":
    main()
