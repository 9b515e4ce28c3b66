"""The paper's recipe: SMOTE to 1:1, a random forest and a grid search, and its cross-validation.

SMOTE is from Chawla, Bowyer, Hall and Kegelmeyer (2002), and the forest from Breiman (2001).
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from imblearn.over_sampling import SMOTE
from imblearn.pipeline import Pipeline
from sklearn.ensemble import RandomForestClassifier
from sklearn.metrics import confusion_matrix, fbeta_score, make_scorer
from sklearn.model_selection import GridSearchCV, StratifiedKFold

from crowdtell.schema import InputError

# The paper gives no grid. It says that missing a bad worker is the costly error, hence F2.
LEAF_SHARES = np.array([0.25, 0.15, 0.05])
SCORE = make_scorer(fbeta_score, beta=2, zero_division=0)
SEARCH_FOLDS, SEARCH_TREES = 3, 25
FOLDS, TREES = 5, 150
MOST_FOR_A_TREE = 2000  # examples drawn. A tree has at most 20 leaves, and needs no more


@dataclass(frozen=True)
class Validation:
    """Results on held-out workers, pooled over the folds."""

    workers: pd.DataFrame  # by worker: whether `low` in truth, their `score`, whether `flagged`
    importances: pd.Series  # the mean over the folds, largest first
    cut: float  # the accuracy of the best worker who counts as low

    @property
    def confusion(self) -> pd.DataFrame:
        counts = confusion_matrix(
            self.workers["low"], self.workers["flagged"], labels=[True, False]
        )
        return pd.DataFrame(counts, ["low", "high"], ["flagged", "passed"])

    @property
    def precision(self) -> float:
        return self._caught / max(int(self.workers["flagged"].sum()), 1)

    @property
    def recall(self) -> float:
        return self._caught / int(self.workers["low"].sum())

    @property
    def f1(self) -> float:
        return 2 * self._caught / int(self.workers[["low", "flagged"]].sum().sum())

    @property
    def _caught(self) -> int:
        return int((self.workers["low"] & self.workers["flagged"]).sum())


def train(features: pd.DataFrame, low: pd.Series, seed: int | None) -> RandomForestClassifier:
    _require(low, SEARCH_FOLDS, "training")
    x, y = features.to_numpy(), low.to_numpy()
    fewest = min(y.sum(), (~y).sum()) * (SEARCH_FOLDS - 1) // SEARCH_FOLDS
    smote = SMOTE(k_neighbors=int(min(5, fewest - 1)), random_state=seed)
    drawn = min(MOST_FOR_A_TREE / (2 * max(y.sum(), (~y).sum())), 1.0)
    forest = RandomForestClassifier(SEARCH_TREES, max_samples=drawn, random_state=seed)
    # A leaf's size counts distinct examples, of which a smaller bootstrap sample has fewer.
    grid = {"forest__min_samples_leaf": LEAF_SHARES * (np.expm1(-drawn) / np.expm1(-1))}
    pipeline = Pipeline([("smote", smote), ("forest", forest)])
    folds = StratifiedKFold(SEARCH_FOLDS, shuffle=True, random_state=seed)
    search = GridSearchCV(pipeline, grid, scoring=SCORE, cv=folds, refit=False, error_score="raise")
    best = search.fit(x, y).best_params_
    return pipeline.set_params(forest__n_estimators=TREES, **best).fit(x, y)["forest"]


def cross_validate(
    features: pd.DataFrame, low: pd.Series, seed: int | None, cut: float
) -> Validation:
    """Oversampling and the grid search happen in `train`, which never sees the held-out fold."""
    _require(low, FOLDS, "cross-validation")
    scores, importances = np.empty(len(low)), []
    for seen, held in StratifiedKFold(FOLDS, shuffle=True, random_state=seed).split(features, low):
        forest = train(features.iloc[seen], low.iloc[seen], seed)
        scores[held] = forest.predict_proba(features.iloc[held].to_numpy())[:, 1]
        importances.append(forest.feature_importances_)
    return Validation(
        pd.DataFrame({"low": low, "score": scores, "flagged": scores > 0.5}),
        pd.Series(np.mean(importances, axis=0), features.columns).sort_values(ascending=False),
        cut,
    )


def _require(low: pd.Series, needed: int, purpose: str) -> None:
    if min(low.sum(), (~low).sum()) < needed:
        raise InputError(
            f"{purpose} needs {needed} workers on each side of the cut, but {low.sum()} of "
            f"{len(low)} are below it: bring more workers, raise alpha or ask for fewer tasks"
        )
