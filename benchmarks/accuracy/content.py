"""Labels with content on real sets, beside cleanlab's CROWDLAB on the same probabilities.

    python benchmarks/accuracy/content.py DATA

DATA has a folder for each set, with answers.csv, items.csv and perhaps truth.csv. Without truth,
the answers that were left out stand in for it. The probabilities are a logistic regression's, on
the majority vote, out of fold.
"""

import sys
from pathlib import Path

import numpy as np
import pandas as pd
from cleanlab.multiannotator import get_label_quality_multiannotator
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import KFold, cross_val_predict
from sklearn.preprocessing import scale

from crowdtell.estimators import MajorityVote, analyze


def classify(answers: pd.DataFrame, items: pd.DataFrame) -> pd.DataFrame:
    votes = MajorityVote().fit_predict(answers)[items.index]
    if "text" in items:
        features, strength = TfidfVectorizer(sublinear_tf=True).fit_transform(items["text"]), 10.0
    else:
        features, strength = scale(items), 0.02
    model, folds = (
        LogisticRegression(C=strength, max_iter=500),
        KFold(5, shuffle=True, random_state=0),
    )
    chances = cross_val_predict(model, features, votes, cv=folds, method="predict_proba")
    return pd.DataFrame(chances, items.index, np.unique(votes))


def crowdlab(answers: pd.DataFrame, predictions: pd.DataFrame) -> pd.Series:
    labels = pd.Index(answers["label"].unique())
    coded = answers.assign(label=labels.get_indexer(answers["label"]))
    sheet = coded.pivot(index="task", columns="worker", values="label")
    chances = predictions.reindex(sheet.index, columns=labels, fill_value=0).to_numpy()
    try:
        found = get_label_quality_multiannotator(sheet, chances, verbose=False)
    except ValueError:  # it refuses jobs with one answer per task
        return pd.Series()
    return found["label_quality"]["consensus_label"].map(dict(enumerate(labels)))


def score(folder: Path, size: int, seed: int) -> dict[str, float]:
    answers = pd.read_csv(folder / "answers.csv").sample(frac=1, random_state=seed)
    items, kept = pd.read_csv(folder / "items.csv", index_col=0), answers.groupby("task").cumcount()
    given, truth = answers[kept < size], folder / "truth.csv"
    held = pd.read_csv(truth) if truth.exists() else answers[kept >= size]
    predictions = classify(given, items)
    labels = {
        "answers alone": analyze(given).labels["label"],
        "items": analyze(given, items=items).labels["label"],
        "predictions": analyze(given, predictions=predictions).labels["label"],
        "CROWDLAB": crowdlab(given, predictions),
    }
    return {
        name: (held["task"].map(own) == held["label"]).groupby(held["task"]).mean().mean()
        for name, own in labels.items()
        if len(own)
    }


if __name__ == "__main__":
    folders = sorted(Path(sys.argv[1]).iterdir())
    for size in (1, 3):
        rows = {
            x.name: pd.DataFrame(score(x, size, seed) for seed in range(3)).mean() for x in folders
        }
        table = pd.DataFrame(rows).T
        table.loc["mean"] = table.mean()
        print(f"\nanswers a task: {size}\n{table.round(3).to_string()}")
