"""The aggregators beside crowd-kit, and beside peerannot and CROWDLAB where they are installed.

    python benchmarks/speed/aggregators.py [DATA] [--only PART]

DATA has a folder for each real single-choice set, with answers.csv and truth.csv; without it the
crowds are simulated. crowd-kit runs on every set, which takes some ten minutes, and the other peers
on the smallest. Times are CPU seconds, from data frame in to labels out.
"""

import argparse
import contextlib
import io
import tempfile
import tracemalloc
import warnings
from collections.abc import Callable
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from statistics import geometric_mean, mean
from typing import Any

import numpy as np
import pandas as pd
from _timing import CORE, timed
from threadpoolctl import threadpool_limits

from crowdtell import estimators as ours
from crowdtell.estimators.aggregators.votes import Votes
from crowdtell.estimators.encoding import encode
from crowdtell.estimators.metrics import krippendorff_alpha
from crowdtell.simulator import simulate

TARGETS = {"MajorityVote": 2, "DawidSkene": 50, "OneCoinDawidSkene": 2, "GLAD": 500, "MACE": 50}
EM = ("DawidSkene", "OneCoinDawidSkene", "GLAD", "MACE")

Crowds = dict[str, tuple[pd.DataFrame, pd.Series]]


def report(what: str, mine: float, theirs: float, target: str, note: str = "") -> None:
    print(
        f"{what:44} ours {mine * 1e3:8.1f} ms  peer {theirs * 1e3:8.0f} ms  "
        f"ratio {theirs / mine:7.1f}  target {target:>3}  {note}",
        flush=True,
    )


def load(data: Path | None) -> Crowds:
    """Smallest first."""
    crowds = {}
    if data is None:
        for tasks in (300, 1000, 3000):
            crowd = simulate(tasks=tasks, workers=tasks // 10)
            crowds[f"simulated-{tasks}"] = crowd.answers[CORE], crowd.truth
    for path in sorted(data.glob("*/answers.csv")) if data else ():
        answers = pd.read_csv(path, dtype=str)[CORE].drop_duplicates(["task", "worker"])
        truth = pd.read_csv(path.with_name("truth.csv"), dtype=str, index_col="task")["label"]
        crowds[path.parent.name] = answers, truth[truth.index.isin(answers["task"])]
    if not crowds:
        raise SystemExit(f"no folder in {data} holds an answers.csv")
    return dict(sorted(crowds.items(), key=lambda item: len(item[1][0])))


def race(what: str, mine: Callable, peer: Callable, crowds: Crowds, target: int) -> None:
    times, right = np.zeros((2, len(crowds))), np.zeros((2, len(crowds)))
    for place, (answers, truth) in enumerate(crowds.values()):
        for side, fit in enumerate((mine, peer)):
            times[side, place], labels = timed(partial(fit, answers))
            right[side, place] = 100 * (labels.loc[truth.index] == truth).mean()
    note = f"accuracy {mean(right[0]):.2f} against {mean(right[1]):.2f}"
    report(what, geometric_mean(times[0]), geometric_mean(times[1]), str(target), note)
    ratios = zip(crowds, times[1] / times[0], strict=True)
    print("    " + ", ".join(f"{name} {ratio:.0f}" for name, ratio in ratios))


def real(crowds: Crowds) -> None:
    import crowdkit.aggregation as kit

    for name, target in TARGETS.items():
        mine, peer = (getattr(library, name)().fit_predict for library in (ours, kit))
        race(f"{name}, geometric mean of {len(crowds)} sets", mine, peer, crowds, target)


def random_answers(answers: int, classes: int, workers: int) -> pd.DataFrame:
    """Five answers per task in no order, from workers of mixed skill."""
    rng = np.random.default_rng(0)
    task, worker = rng.permutation(answers) // 5, rng.integers(workers, size=answers)
    knows = rng.random(answers) < rng.beta(4, 2, workers)[worker]
    truth, guess = rng.integers(classes, size=(2, answers))
    return pd.DataFrame(
        {"task": task, "worker": worker, "label": np.where(knows, truth[task], guess)}
    )


def twenty_steps(classes: int, workers: int, ids: type, target: int) -> None:
    import crowdkit.aggregation as kit

    answers = random_answers(10**6, classes, workers).astype(ids)
    models = [library.DawidSkene(n_iter=20, tol=-np.inf) for library in (ours, kit)]
    (mine, labels), (peer, theirs) = (timed(partial(m.fit_predict, answers)) for m in models)
    steps = " and ".join(str(len(model.loss_history_)) for model in models)
    note = f"{steps} steps, {(labels == theirs[labels.index]).mean():.2%} of labels the same"
    what = f"DawidSkene, 1M, {classes} classes, {ids.__name__} ids"
    report(what, mine, peer, str(target), note)


def integers() -> None:
    twenty_steps(5, 3000, int, 50)


def million() -> None:
    twenty_steps(2, 10_000, int, 30)
    twenty_steps(5, 10_000, str, 30)


def rakel() -> None:
    import crowdkit.aggregation as kit

    answers = simulate("films").answers[CORE]
    mine, probas = timed(partial(ours.RAkEL(ours.GLAD()).fit_predict_proba, answers))
    labels = probas.mean().sort_values().index
    for which, label in (("rarest", labels[0]), ("commonest", labels[-1])):
        ticks = answers.assign(label=[int(label in given) for given in answers["label"]])
        peer, _ = timed(partial(kit.GLAD().fit_predict, ticks))
        report(f"RAkEL-GLAD on films; GLAD on the {which} label", mine, peer, "1")
    mine, peer = (
        timed(partial(library.BinaryRelevance(library.DawidSkene()).fit_predict, answers))[0]
        for library in (ours, kit)
    )
    report("BinaryRelevance(DawidSkene) on films", mine, peer, "2")


def peerannot(name: str, answers: pd.DataFrame) -> pd.Series:
    from peerannot import models

    coded = encode(answers)
    votes: dict[int, dict[int, int]] = {}
    for task, worker, label in np.column_stack([coded.task, coded.worker, coded.label]).tolist():
        votes.setdefault(task, {})[worker] = label
    sizes = {"n_workers": len(coded.workers), "n_classes": len(coded.labels)}
    with (
        tempfile.TemporaryDirectory() as folder,
        contextlib.redirect_stdout(io.StringIO()),
        contextlib.redirect_stderr(io.StringIO()),
    ):
        saves_to = {"dataset": Path(folder)} if name == "GLAD" else {}
        model = getattr(models, name)(votes, **sizes, **saves_to)
        model.run()
    return pd.Series(coded.labels[model.get_probas().argmax(axis=1)], coded.tasks)


def crowdlab(answers: pd.DataFrame) -> pd.Series:
    """CROWDLAB wants a classifier's probabilities; with no features, it gets the vote shares."""
    from cleanlab.multiannotator import get_label_quality_multiannotator

    coded = encode(answers)
    given = np.full((len(coded.tasks), len(coded.workers)), np.nan)
    given[coded.task, coded.worker] = coded.label
    shares = Votes(coded.task, coded.worker, coded.label, len(coded.labels)).shares().T
    found = get_label_quality_multiannotator(given, shares, verbose=False)["label_quality"]
    return pd.Series(coded.labels[found["consensus_label"]], coded.tasks)


def others(crowds: Crowds) -> None:
    for package, title, peer, name, few in (
        ("peerannot", "peerannot's", partial(peerannot, "DawidSkene"), "DawidSkene", 6),
        ("peerannot", "peerannot's", partial(peerannot, "GLAD"), "GLAD", 3),
        ("cleanlab", "CROWDLAB", crowdlab, "DawidSkene", 6),
    ):
        if find_spec(package):
            peer(next(iter(crowds.values()))[0][:200])  # so that its imports are not timed
            chosen, mine = dict(list(crowds.items())[:few]), getattr(ours, name)()
            race(f"{name} beside {title}, {len(chosen)} sets", mine.fit_predict, peer, chosen, 2)
        else:
            print(f"{name} beside {title}: {package} is not installed")


def memory() -> None:
    def grows(what: str, work: Callable, make: Callable[[int], pd.DataFrame], size: int) -> None:
        cells = []
        for answers in map(make, (size, 10 * size)):
            tracemalloc.start()
            seconds, _ = timed(partial(work, answers))
            peak = tracemalloc.get_traced_memory()[1]
            tracemalloc.stop()
            cells.append(f"{len(answers):>10,} answers {peak / 1e6:5.0f} MB {seconds:5.2f} s")
        print(f"{what:50}", *cells, flush=True)

    def ticks(size: int) -> pd.DataFrame:
        answers = random_answers(size, 1000, size // 50)
        return answers.assign(label=[[label, label * 7 % 1000] for label in answers["label"]])

    print("Peak memory; the target is about ten times as much for ten times the answers")
    for name in TARGETS:
        many = partial(random_answers, classes=100, workers=100_000)
        what = f"{name}, 100 classes, 100,000 workers"
        grows(what, getattr(ours, name)().fit_predict, many, 100_000)
    for model in (ours.BinaryRelevance(ours.DawidSkene()), ours.LabelPowerset(), ours.RAkEL()):
        grows(f"{type(model).__name__}, 1,000 labels", model.fit_predict, ticks, 1000)
    plain = partial(random_answers, classes=5, workers=100_000)
    grows("Krippendorff's alpha", krippendorff_alpha, plain, 10**6)


def step() -> None:
    """The limit is to read each answer's three codes once, and write each belief once."""
    for classes in (2, 5):
        answers = random_answers(10**6, classes, 10_000)
        coded, beliefs = encode(answers), np.ones((classes, len(answers) // 5))

        def one_pass(coded: Any = coded, beliefs: np.ndarray = beliefs) -> None:
            for codes in (coded.task, coded.worker, coded.label):
                codes.sum()
            np.negative(beliefs, out=beliefs)

        limit, _ = timed(one_pass)
        for name in EM:
            short, long = (
                timed(partial(getattr(ours, name)(n_iter=n, tol=0).fit, answers))[0]
                for n in (1, 11)
            )
            seconds = (long - short) / 10
            print(
                f"{name + f' step, 1M answers, {classes} classes':50}{seconds * 1e3:6.1f} ms  "
                f"one pass {limit * 1e3:4.1f} ms  distance {seconds / limit:4.1f}",
                flush=True,
            )


def main() -> None:
    parts = ["real", "integers", "million", "rakel", "others", "memory", "step"]
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("data", nargs="?", type=Path)
    parser.add_argument("--only", choices=parts)
    args = parser.parse_args()
    crowds = load(args.data)
    warnings.simplefilter("ignore")  # the peers' deprecations
    runs = (partial(real, crowds), integers, million, rakel, partial(others, crowds))
    for name, run in zip(parts, (*runs, memory, step), strict=True):
        if args.only not in (None, name):
            continue
        if name in parts[:4] and not find_spec("crowdkit"):
            print(f"{name}: crowd-kit is not installed")
            continue
        with threadpool_limits(1):
            run()


if __name__ == "__main__":
    main()
