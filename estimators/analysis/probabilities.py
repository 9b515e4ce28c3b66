"""Soft labels: task by label."""

import numpy as np
import pandas as pd
from scipy import sparse

from ..kinds import Labelling
from .machine_labels import Unanswered

MOST_COLUMNS = 100  # of a dense table; more labels would take far more memory than the answers


def probability_table(
    labellings: list[Labelling], unanswered: list[Unanswered], items: pd.Index, dense: bool = True
) -> pd.DataFrame:
    """A row for each item whose question has labels, and a column for each label of any."""
    found = [(x.question.items, *soft) for x in labellings if (soft := _soft_labels(x))]
    for table in (x.probabilities for x in unanswered if x.probabilities is not None):
        found.append((table.index.to_numpy(), table.columns, sparse.csr_array(table.to_numpy())))
    if not found:
        return pd.DataFrame(index=items[:0])
    labels = pd.Index([label for _, own, _ in found for label in own], tupleize_cols=False).unique()
    blocks = [
        sparse.csr_array(
            (shares.data, labels.get_indexer(own)[shares.indices], shares.indptr),
            (shares.shape[0], len(labels)),
        )
        for _, own, shares in found
    ]
    rows = np.concatenate([own for own, *_ in found])
    order = rows.argsort()
    table, index = sparse.vstack(blocks, format="csr")[order], items[rows[order]]
    labels = labels.rename("label")
    if dense and len(labels) <= MOST_COLUMNS:
        return pd.DataFrame(table.toarray(), index, labels)
    columns = table.tocsc()
    as_array = pd.arrays.SparseArray.from_spmatrix  # type: ignore[attr-defined]
    arrays = (as_array(columns[:, [at]]) for at in range(len(labels)))
    return pd.DataFrame(dict(enumerate(arrays)), index).set_axis(labels, axis=1)


def _soft_labels(labelling: Labelling) -> tuple[pd.Index, sparse.csr_array] | None:
    question, shares = labelling.question, labelling.probabilities
    outcomes = question.outcomes()
    if outcomes is None:
        return None
    if question.opinion:
        counts = question.counts()
        shares = sparse.diags_array(1 / counts.sum(axis=1).clip(1)) @ counts @ outcomes.members
    return None if shares is None else (outcomes.labels, sparse.csr_array(shares))
