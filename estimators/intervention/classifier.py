"""Finds low-quality workers from their behavior alone."""

from collections.abc import Collection, Hashable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, Self

import msgspec
import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_is_fitted

from crowdtell.schema import InputError

from ..job import Job
from ..kinds import Rating
from ..machines import without_machines
from ..preparation import as_answers, prepare
from .features import choose_behaviors, feature_names, summarize_behaviors
from .model_file import FORMAT, VERSION, Model, export_tree, read_model
from .targets import lowest, measure_accuracy

if TYPE_CHECKING:
    from .training import Validation

MIN_CHECKED = 5  # answers with a reference that a worker needs to serve as an example
CONDITIONS = ("variant", "input_mode")


class _Examples(NamedTuple):
    behaviors: list[str]
    conditions: dict[Any, list[str]]
    features: pd.DataFrame
    low: pd.Series
    cut: float


class BehaviorClassifier(BaseEstimator):
    """The random forest of Matsuda, Suzuki and Nakamura.

    Among workers with `min_tasks` tasks or more, the least accurate `alpha` percent are the
    examples of low quality. Accuracy is agreement with the majority, with gold (`true_labels`) or
    with `trusted` workers. Once fitted it needs no answers but a worker's own.

    It is tuned to miss few bad workers and so flags many good ones: a flag calls for a check,
    never for withholding pay. `features` is `baseline`, `limited`, `proposed`, or `auto` for
    whichever of the paper's behaviors were recorded. `random_state` seeds the training.

    `fit` returns the classifier, and `score_workers` a table by worker.

    >>> from crowdtell.estimators import BehaviorClassifier
    >>> from crowdtell.simulator import simulate
    >>> crowd = simulate(tasks=40, workers=40, answers_per_task=20, answers_per_worker=20)
    >>> classifier = BehaviorClassifier(alpha=25).fit(crowd.answers, crowd.truth)
    >>> list(classifier.score_workers(crowd.answers).columns)
    ['tasks', 'score', 'flagged', 'note']
    """

    def __init__(
        self,
        features: str = "auto",
        alpha: float = 10,
        min_tasks: int = 20,
        random_state: int | None = 0,
    ) -> None:
        self.features = features
        self.alpha = alpha
        self.min_tasks = min_tasks
        self.random_state = random_state

    def fit(
        self,
        data: pd.DataFrame,
        true_labels: pd.Series | None = None,
        trusted: Collection[Hashable] | None = None,
        scale: Sequence | None = None,
    ) -> Self:
        """Train on the answers table `data`. `scale` has a rating's points, lowest first."""
        from .training import train  # scoring alone need not load the forest's libraries

        examples = self._examples(data, true_labels, trusted, scale)
        forest = train(examples.features, examples.low, self.random_state)
        self.model_ = Model(
            FORMAT,
            VERSION,
            **self.get_params(),
            behaviors=examples.behaviors,
            conditions=examples.conditions,
            cut=examples.cut,
            importances=forest.feature_importances_.tolist(),
            trees=[export_tree(tree) for tree in forest.estimators_],
        )
        return self

    def cross_validate(
        self,
        data: pd.DataFrame,
        true_labels: pd.Series | None = None,
        trusted: Collection[Hashable] | None = None,
        scale: Sequence | None = None,
    ) -> "Validation":
        """Five folds, pooled: `confusion`, `precision`, `recall`, `f1`, `importances`, `cut`."""
        from .training import cross_validate

        examples = self._examples(data, true_labels, trusted, scale)
        return cross_validate(examples.features, examples.low, self.random_state, examples.cut)

    def score_workers(self, data: pd.DataFrame) -> pd.DataFrame:
        """By worker: `tasks`, `score`, `flagged`, and a `note` on why anyone has no score."""
        check_is_fitted(self)
        model, answers = self.model_, without_machines(prepare(data).answers, [])
        features = summarize_behaviors(answers, model.behaviors)
        note = pd.Series("", features.index)
        note[features.isna().any(axis=1)] = "a behavior that the model needs was not recorded"
        for name, known in model.conditions.items():
            if name in answers:
                unknown = answers[name].notna() & ~answers[name].astype(str).isin(known)
                mostly = unknown.groupby(answers["worker"]).mean() > 0.5
                note[mostly] = f"nobody in training had this {name.replace('_', ' ')}"
        note[features["tasks"] < model.min_tasks] = f"fewer than {model.min_tasks} tasks"

        score = pd.Series(np.nan, features.index)
        score[note == ""] = model.score(features[note == ""].to_numpy())
        flagged = (score > 0.5).astype("boolean").mask(score.isna())
        tasks = features["tasks"].astype(int)
        return pd.DataFrame({"tasks": tasks, "score": score, "flagged": flagged, "note": note})

    def predict(self, data: pd.DataFrame) -> pd.Series:
        """Whether each worker is flagged; missing for those who cannot be scored."""
        return self.score_workers(data)["flagged"]

    @property
    def feature_importances_(self) -> pd.Series:
        """By feature, its importance in the forest, highest first."""
        importances = pd.Series(self.model_.importances, feature_names(self.model_.behaviors))
        return importances.sort_values(ascending=False)

    def to_json(self) -> bytes:
        """The fitted model, as `save` writes it."""
        check_is_fitted(self)
        return msgspec.json.encode(self.model_, enc_hook=lambda number: number.item())

    def save(self, path: str | Path) -> None:
        """Write the fitted model to `path` as JSON."""
        Path(path).write_bytes(self.to_json())

    @classmethod
    def load(cls, path: str | Path) -> Self:
        """The classifier that `save` wrote to `path`. Reading it runs no code."""
        model = read_model(path)
        classifier = cls(model.features, model.alpha, model.min_tasks, model.random_state)
        classifier.model_ = model
        return classifier

    def _examples(
        self,
        data: pd.DataFrame,
        gold: pd.Series | None,
        trusted: Collection[Hashable] | None,
        scale: Sequence | None,
    ) -> _Examples:
        if gold is not None and trusted is not None:
            raise InputError("give gold or trusted workers, not both")
        data = as_answers(data)
        prepared = prepare(data, gold, Rating.kind if scale and "question" not in data else None)
        answers = without_machines(prepared.answers, [])
        behaviors = choose_behaviors(answers, self.features)
        features = summarize_behaviors(answers, behaviors).dropna()
        features = features[features["tasks"] >= self.min_tasks]
        if features.empty:
            raise InputError(f"no worker has {self.min_tasks} tasks: lower the minimum of tasks")

        judges = answers if trusted is None else prepared.answers  # a machine may be trusted
        job = Job(replace(prepared, answers=judges), scale=scale)
        measured = measure_accuracy(job, gold is not None, trusted).loc[features.index]
        accuracy = measured["accuracy"][measured["checked"] >= MIN_CHECKED]
        if accuracy.empty:
            raise InputError(
                f"no worker has {MIN_CHECKED} answers that can be checked: training needs gold "
                "tasks, or tasks that several workers answered"
            )
        low = lowest(accuracy, self.alpha)
        theirs = answers[answers["worker"].isin(accuracy.index)]
        conditions = {
            name: sorted(map(str, theirs[name].dropna().unique()))
            for name in CONDITIONS
            if name in theirs and theirs[name].notna().any()
        }
        cut = float(accuracy[low].max())
        return _Examples(behaviors, conditions, features.loc[accuracy.index], low, cut)
