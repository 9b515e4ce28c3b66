"""What content adds for 100,000 simulated short texts, and `predictions=` beside cleanlab's
CROWDLAB on the same probabilities, in CPU seconds.

    python benchmarks/speed/content.py
"""

from functools import partial

import numpy as np
import pandas as pd
from _timing import CORE, timed
from threadpoolctl import threadpool_limits

from crowdtell.estimators import analyze
from crowdtell.simulator import simulate

TASKS, WORDS, VOCABULARY = 100_000, 25, 30_000
LABELS = list("abcde")


def texts(classes: np.ndarray, rng: np.random.Generator) -> list[str]:
    """Words by Zipf's law, of which a fifth are drawn in an order that is the class's own."""
    weights = 1 / np.arange(1, VOCABULARY + 1)
    ranks = rng.choice(VOCABULARY, (len(classes), WORDS), p=weights / weights.sum())
    ranks += (rng.random(ranks.shape) < 0.2) * 100 * (classes[:, None] + 1)
    return [" ".join(f"w{rank}" for rank in row) for row in ranks.tolist()]


def crowdlab(answers: pd.DataFrame, predictions: pd.DataFrame) -> pd.Series:
    from cleanlab.multiannotator import get_label_quality_multiannotator

    coded = answers.assign(label=predictions.columns.get_indexer(answers["label"]))
    sheet = coded.pivot(index="task", columns="worker", values="label")
    found = get_label_quality_multiannotator(
        sheet, predictions.loc[sheet.index].to_numpy(), return_detailed_quality=False, verbose=False
    )
    return found["label_quality"]["consensus_label"].map(dict(enumerate(predictions.columns)))


def main() -> None:
    crowd = simulate("demo", labels=LABELS, tasks=TASKS, workers=100, answers_per_task=3)
    answers, truth, rng = crowd.answers[CORE], crowd.truth, np.random.default_rng(0)
    classes = pd.Index(LABELS).get_indexer(truth)
    items = pd.DataFrame({"text": texts(classes, rng)}, truth.index)
    odds = np.exp(2 * (rng.normal(size=(TASKS, len(LABELS))) + 2 * np.eye(len(LABELS))[classes]))
    predictions = pd.DataFrame(odds / odds.sum(axis=1, keepdims=True), truth.index, LABELS)
    runs = {
        "answers alone": {},
        "with the texts": {"items": items, "progress": lambda doing: print(f"  {doing}")},
        "with predictions": {"predictions": predictions},
    }
    for name, options in runs.items():
        took, result = timed(partial(analyze, answers, **options))
        print(f"{name:17}{took:6.1f} s  {(result.labels['label'] == truth).mean():.3f} right")
    try:
        theirs, labels = timed(partial(crowdlab, answers, predictions))
    except ImportError:
        return
    right = (labels == truth).mean()
    print(f"{'CROWDLAB':17}{theirs:6.1f} s  {right:.3f} right  ratio {theirs / took:.1f}  target 2")


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
