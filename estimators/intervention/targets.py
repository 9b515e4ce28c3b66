"""Each worker's measured accuracy, and who is in the bottom α percent by it."""

from collections.abc import Collection, Hashable

import numpy as np
import pandas as pd

from crowdtell.schema import InputError


def agreement(
    answers: pd.DataFrame,
    gold: pd.Series | None = None,
    trusted: Collection[Hashable] | None = None,
) -> pd.DataFrame:
    """For each worker, `accuracy` over the `checked` answers that have a reference.

    The reference is the gold, or else the majority of the trusted workers, or else the majority
    of everyone, on tasks with two answers or more. A tie shares its credit between its labels.
    """
    keys = [name for name in ("task", "question") if name in answers]
    label = _comparable(answers["label"])
    if gold is not None:
        known = _comparable(gold).rename("truth").rename_axis(keys)
        truth = answers[keys].join(known, on=keys)["truth"]
        credit = (label == truth).astype(float).where(truth.notna())
    else:
        item = answers.groupby(keys, sort=False, dropna=False).ngroup().to_numpy()
        votes = np.ones(len(answers)) if trusted is None else _trusted(answers["worker"], trusted)
        cast = np.bincount(item, votes)[item]
        credit = pd.Series(_majority_credit(item, label, votes), answers.index)
        credit = credit.where(cast >= (2 if trusted is None else 1))
        if trusted is not None:
            credit = credit.mask(votes > 0, 1.0)
    each = credit.groupby(answers["worker"])
    return pd.DataFrame({"accuracy": each.mean(), "checked": each.count()})


def lowest(accuracy: pd.Series, alpha: float) -> pd.Series:
    """The bottom `alpha` percent. Workers tied at the cut all fall on the side that fits best."""
    if not 0 < alpha <= 50:
        raise InputError(f"alpha is a percentage above 0 and at most 50, not {alpha}")
    wanted = max(int(len(accuracy) * alpha / 100), 1)
    cut = accuracy.nsmallest(wanted).max()
    within, below = accuracy <= cut, accuracy < cut
    nearer = below.any() and wanted - below.sum() < within.sum() - wanted
    return below if nearer or within.all() else within


def _comparable(labels: pd.Series) -> pd.Series:
    if labels.dtype != object:
        return labels
    return labels.map(lambda label: frozenset(label) if isinstance(label, list) else label)


def _trusted(workers: pd.Series, trusted: Collection[Hashable]) -> np.ndarray:
    if absent := set(trusted) - set(workers.unique()):
        raise InputError(f"these trusted workers gave no answers: {sorted(map(str, absent))}")
    return workers.isin(list(trusted)).to_numpy(dtype=float)


def _majority_credit(item: np.ndarray, label: pd.Series, votes: np.ndarray) -> np.ndarray:
    codes, labels = pd.factorize(label)
    option, options = pd.factorize(item * len(labels) + codes)
    support, owner = np.bincount(option, votes), options // len(labels)
    wins = support == pd.Series(support).groupby(owner).transform("max").to_numpy()
    return (wins / np.bincount(owner, wins)[owner])[option]
