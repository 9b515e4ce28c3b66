"""An aggregator's `true_labels` as codes. Ids and labels must be exactly those of the answers."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from crowdtell.schema import InputError

from ..encoding import codes

TrueLabels = pd.Series | Mapping | None


def gold_by_position(true_labels: TrueLabels, tasks: pd.Index, workers: pd.Index) -> pd.Series:
    """The known labels by position in `tasks`. Those of tasks that nobody answered are left out."""
    if isinstance(true_labels, pd.DataFrame):
        raise InputError("true_labels must be a Series of labels by task, not a table")
    gold = pd.Series(true_labels).dropna()
    if gold.index.nlevels > 1 or gold.index.name == "worker":
        raise InputError(f"true_labels must be indexed by task, not by {list(gold.index.names)}")
    positions = tasks.get_indexer(gold.index)
    require_same_type(gold.index[positions < 0], tasks, "task")
    shares = gold.dtype.kind == "f" and (gold % 1).any()
    if len(gold) and gold.index.isin(workers).all() and (shares or (positions < 0).all()):
        raise InputError("true_labels must hold labels by task; these look like skills by worker")
    return gold.set_axis(positions)[positions >= 0]


def gold_classes(position: pd.Index, label: np.ndarray, tasks: pd.Index) -> np.ndarray:
    """Each task's known class, or -1."""
    gold = np.full(len(tasks), -1)
    gold[position] = label
    clashes = position[gold[position] != label]
    if len(clashes):
        raise InputError(f"true_labels gives task {tasks[clashes[0]]} two different labels")
    return gold


def with_gold_labels(labels: pd.Index, gold: pd.Series) -> tuple[pd.Index, np.ndarray]:
    """`labels` followed by the gold labels that no worker chose, and `gold` as positions there."""
    position, known = codes(gold.rename("true label"))
    unseen = known[labels.get_indexer(known) < 0]
    require_same_type(unseen, labels, "label")
    if len(unseen):
        if labels.dtype.kind == "i" and unseen.dtype.kind == "f" and not any(unseen % 1):
            unseen = unseen.astype(int)  # gaps in the gold made its integers floats
        labels = labels.append(unseen).rename(labels.name)
    return labels, labels.get_indexer(known)[position]


def require_same_type(unmatched: pd.Index, known: pd.Index, what: str) -> None:
    """Refuse 7 for "7", which would otherwise pass for another task or label."""
    if unmatched.empty:
        return
    respelled = unmatched[unmatched.astype(str).isin(known.astype(str))].tolist()
    if respelled:
        raise InputError(
            f"{what} {respelled[0]!r} is text in one of true_labels and the answers, "
            "and a number in the other"
        )
