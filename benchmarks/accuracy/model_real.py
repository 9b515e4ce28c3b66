"""The default model on real crowds whose truth it never sees.

    python benchmarks/accuracy/model_real.py DATA [--parts] [--peer DawidSkene]

DATA has the folders single/ and multi/, with a folder for each set: answers.csv (task, worker,
label, then any behaviors) and truth.csv. docs/results.md defines the columns. --parts switches each
part of the model off in turn, and --peer scores a class of crowd-kit instead.
"""

import argparse
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from unittest.mock import patch

import numpy as np
import pandas as pd
from sklearn.metrics import average_precision_score

from crowdtell.estimators import analyze

CORE = ["task", "worker", "label"]
TARGETS = {
    "acc": 0.862, "acc3": 0.812, "ece": 0.05, "find3": 0.73, "caught3": 0.65, "kept3": 0.9,
    "wronged3": 0.005, "covered": 0.9, "covered3": 0.9, "gain2": 0.02, "f1": 0.81, "f1_spam": 0.81,
}  # fmt: skip

System = Callable[[pd.DataFrame], tuple[pd.DataFrame, pd.DataFrame]]


@dataclass(frozen=True)
class RealSet:
    name: str
    multi: bool
    answers: pd.DataFrame
    truth: pd.Series

    def dealt(self, size: int, seed: int = 0) -> "RealSet":
        """Split each task into copies with `size` answers, so that workers keep all of theirs."""
        mixed = self.answers.sample(frac=1, random_state=seed)
        hand = mixed.groupby("task").cumcount() // size
        copy = mixed["task"] + "/" + hand.astype(str)
        full = copy.map(copy.value_counts()) == size
        truth = mixed["task"][full].map(self.truth).groupby(copy).first().dropna()
        return replace(self, answers=mixed.assign(task=copy), truth=truth)

    def accuracies(self) -> pd.Series:
        """Of the workers with ten or more answers whose truth is known."""
        known = self.answers.join(self.truth.rename("truth"), on="task", how="inner")
        right = (known["label"] == known["truth"]).groupby(known["worker"])
        return right.mean()[right.count() >= 10]


def read_sets(data: Path) -> Iterator[RealSet]:
    for folder in sorted([*data.glob("single/*"), *data.glob("multi/*")], key=lambda f: f.name):
        text = dict.fromkeys(CORE, str)
        answers = pd.read_csv(folder / "answers.csv", converters=text).drop_duplicates(CORE[:2])
        own = answers.columns.difference([*CORE, "seconds"])
        answers = answers.rename(columns={name: f"behavior_{name}" for name in own})
        truth = pd.read_csv(folder / "truth.csv", converters=text).set_index("task")["label"]
        if is_multi := folder.parent.name == "multi":
            answers["label"], truth = (
                x.fillna("").str.findall(r"[^|]+") for x in (answers["label"], truth)
            )
        yield RealSet(folder.name, is_multi, answers, truth[truth.index.isin(answers["task"])])


def default_model(answers: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    result = analyze(answers)
    return result.labels, result.workers


def peer(name: str) -> System:
    from crowdkit import aggregation

    def system(answers: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
        model, answers = getattr(aggregation, name)(), answers[CORE]
        if isinstance(answers["label"].iloc[0], list):
            labels = aggregation.BinaryRelevance(model).fit_predict(answers)
            return labels.to_frame("label"), pd.DataFrame()
        probas = model.fit_predict_proba(answers).fillna(0)
        right = probas.stack().reindex(pd.MultiIndex.from_frame(answers[["task", "label"]]))
        labels = pd.DataFrame({"label": probas.idxmax(axis=1), "confidence": probas.max(axis=1)})
        return labels, right.groupby(answers["worker"].to_numpy()).mean().to_frame("accuracy")

    return system


def calibration_error(confidence: np.ndarray, right: np.ndarray) -> float:
    tenth = np.minimum(confidence * 10, 9).astype(int)
    return np.abs(np.bincount(tenth, confidence - right)).sum() / len(right)


def finds(workers: pd.DataFrame, true: pd.Series) -> float:
    return average_precision_score(true <= true.quantile(0.1), -workers["accuracy"][true.index])


def verdict_scores(verdict: pd.Series, true: pd.Series) -> dict[str, float]:
    bad = verdict[true.index][true <= min(true.quantile(0.1), true.median() - 0.1)]
    good = verdict[true.index][true >= true.median()]
    return {
        "caught3": bad.isin(["exclude", "retrain"]).mean(),
        "kept3": good.eq("keep").mean(),
        "wronged3": good.eq("exclude").mean(),
    }


def score_single(system: System, crowd: RealSet) -> dict[str, float]:
    true, row, errors = crowd.accuracies(), {}, []
    for suffix, view in (("", crowd), ("3", crowd.dealt(3))):
        labels, workers = system(view.answers)
        labels = labels.loc[view.truth.index]
        right = (labels["label"] == view.truth).to_numpy()
        row[f"acc{suffix}"] = right.mean()
        errors.append(calibration_error(labels["confidence"].to_numpy(), right))
        if "verdict" in workers:
            low, high = (workers[f"accuracy_{end}"][true.index] for end in ("low", "high"))
            row[f"covered{suffix}"] = true.between(low, high).mean()
    row |= {"ece": np.mean(errors), "find3": finds(workers, true)}
    if "verdict" in workers:
        row |= verdict_scores(workers["verdict"], true)
        if "seconds" in crowd.answers:
            pairs = [crowd.dealt(2, seed).answers for seed in range(5)]
            gains = [finds(system(x)[1], true) - finds(system(x[CORE])[1], true) for x in pairs]
            row["gain2"] = np.mean(gains)
    return row


def score_multi(system: System, crowd: RealSet) -> dict[str, float]:
    rng, tasks = np.random.default_rng(0), crowd.answers["task"].unique()
    choices = [*([x] for x in sorted(crowd.answers["label"].explode().dropna().unique())), []]
    spam = pd.DataFrame(
        [(task, f"spammer {n}") for n in range(5) for task in tasks], columns=CORE[:2]
    )
    spam["label"] = [choices[rng.integers(len(choices))] for _ in spam.index]
    row = {}
    for name, answers in (("f1", crowd.answers), ("f1_spam", pd.concat([crowd.answers, spam]))):
        found = system(answers.reset_index(drop=True))[0]["label"][crowd.truth.index]
        hits = found.combine(crowd.truth, lambda a, b: len({*a} & {*b})).sum()
        row[name] = 2 * hits / (found.map(len).sum() + crowd.truth.map(len).sum())
    return row


def scorecard(system: System, crowds: list[RealSet]) -> pd.DataFrame:
    rows = {c.name: (score_multi if c.multi else score_single)(system, c) for c in crowds}
    return pd.DataFrame(rows).T.reindex(columns=list(TARGETS))


@contextmanager
def with_constants(**values: float) -> Iterator[None]:
    """Change them in every module that imported them."""
    modules = [m for name, m in sys.modules.items() if name.startswith("crowdtell.estimators")]
    with ExitStack() as stack:
        for module in modules:
            for name in values.keys() & vars(module).keys():
                stack.enter_context(patch.object(module, name, values[name]))
        yield


def without_each_part(crowds: list[RealSet]) -> pd.DataFrame:
    switches: dict[str, dict[str, float]] = {
        "everything": {},
        "no shared errors": {"SHARED_ERROR": 0, "PATTERN_EFFECT": 0, "OVERLOOKED": 0},
        "no pattern": {"PATTERN_EFFECT": 0},
        "no class effect": {"CLASS_EFFECT": 0},
    }
    rows = {}
    for name, values in switches.items():
        with with_constants(**values):
            rows[name] = scorecard(default_model, crowds).mean()
    rows["answers alone"] = scorecard(lambda answers: default_model(answers[CORE]), crowds).mean()
    return pd.DataFrame(rows).T


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--parts", action="store_true")
    parser.add_argument("--peer")
    options = parser.parse_args()
    crowds = list(read_sets(options.data))
    if options.parts:
        table = without_each_part(crowds)
    else:
        table = scorecard(peer(options.peer) if options.peer else default_model, crowds)
        table.loc["mean"] = table.mean()
    table.loc["target"] = pd.Series(TARGETS)
    print(table.round(3).to_string(na_rep=""))


if __name__ == "__main__":
    main()
