"""The table of the task-intervention paper: three feature sets, each at three values of α."""

from collections.abc import Sequence

import pandas as pd

from crowdtell.estimators import BehaviorClassifier
from crowdtell.estimators.machines import without_machines
from crowdtell.schema import InputError
from crowdtell.simulator import simulate

ALPHAS = (5, 10, 15)
MIN_TASKS = 100

PUBLISHED = pd.DataFrame(
    [
        (5, "baseline", 0.17, 0.55, 0.26, 0.655),
        (5, "limited", 0.16, 0.58, 0.25, 0.628),
        (5, "proposed", 0.21, 0.75, 0.33, 0.628),
        (10, "baseline", 0.21, 0.72, 0.32, 0.730),
        (10, "limited", 0.20, 0.64, 0.30, 0.726),
        (10, "proposed", 0.23, 0.84, 0.36, 0.726),
        (15, "baseline", 0.22, 0.62, 0.33, 0.807),
        (15, "limited", 0.27, 0.71, 0.39, 0.787),
        (15, "proposed", 0.32, 0.79, 0.45, 0.787),
    ],
    columns=["alpha", "method", "precision", "recall", "f1", "cut"],
)


def intervention_scores(
    seed: int,
    answers: pd.DataFrame | None = None,
    gold: pd.Series | None = None,
    alphas: Sequence[float] = ALPHAS,
    min_tasks: int = MIN_TASKS,
) -> pd.DataFrame:
    """The columns of `PUBLISHED`, and each model's three most important `features`.

    With no answers it simulates the paper's two crowds. Otherwise answers with views serve
    `limited` and `proposed`, and those without serve `baseline`.
    """
    if answers is None:
        plain, button = (simulate(preset, seed).answers for preset in ("paper-baseline", "paper"))
    else:
        plain, button = _arms(answers)
    arms = {"baseline": plain, "limited": button, "proposed": button}
    rows = []
    for alpha in alphas:
        for method, arm in arms.items():
            if not arm.empty:
                classifier = BehaviorClassifier(method, alpha, min_tasks, seed)
                held = classifier.cross_validate(arm, gold)
                top = " ".join(held.importances.index[:3])
                rows.append((alpha, method, held.precision, held.recall, held.f1, held.cut, top))
    return pd.DataFrame(rows, columns=[*PUBLISHED.columns, "features"])


def _arms(answers: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    if answers.empty:
        raise InputError("there are no answers")
    answers = without_machines(answers, [])
    # Views can be lost from single answers, so whole workers or variants are sorted into arms.
    recorded = answers.reindex(columns=["views", "variant", "worker"])
    views = recorded.groupby(["variant", "worker"], dropna=False)["views"]
    viewed = views.transform("count") > 0
    return answers[~viewed], answers[viewed]
