"""A trained classifier as plain JSON.

Opening one runs no code, and scoring needs only these numbers, so a file does not depend on the
release of scikit-learn that trained it.
"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import msgspec
import numpy as np
from msgspec import Meta, Struct

from crowdtell.schema import InputError

from .features import BEHAVIORS, feature_names

if TYPE_CHECKING:
    from sklearn.tree import DecisionTreeClassifier

FORMAT = "crowdtell behavior classifier"
VERSION = 1
LEAF = -1


class Node(Struct, array_like=True):
    feature: int
    threshold: float
    left: int
    right: int
    score: Annotated[float, Meta(ge=0, le=1)]


Tree = Annotated[list[Node], Meta(min_length=1)]


class Header(Struct):
    format: str
    version: int


class Model(Header):
    features: Literal["auto", "baseline", "limited", "proposed"]
    alpha: float
    min_tasks: int
    random_state: int | None
    behaviors: list[str]
    conditions: dict[Literal["variant", "input_mode"], list[str]]  # those met in training
    cut: float
    importances: list[float]
    trees: Annotated[list[Tree], Meta(min_length=1)]

    def __post_init__(self) -> None:
        width = len(feature_names(self.behaviors))
        if not set(self.behaviors) <= set(BEHAVIORS) or len(self.importances) != width:
            raise ValueError("its features are not ours")
        for tree in self.trees:
            for at, node in enumerate(tree):
                # Children come after their parent, so every walk ends.
                onward = at < node.left < len(tree) and at < node.right < len(tree)
                if node.left != LEAF and not (onward and 0 <= node.feature < width):
                    raise ValueError("a tree is broken")

    def score(self, features: np.ndarray) -> np.ndarray:
        values = features.astype(np.float32)  # as scikit-learn compares them
        return np.mean([_walk(tree, values) for tree in self.trees], axis=0)


def export_tree(estimator: "DecisionTreeClassifier") -> list[Node]:
    tree = estimator.tree_
    score = tree.value[:, 0, 1] / tree.value[:, 0].sum(axis=1)
    columns = tree.feature, tree.threshold, tree.children_left, tree.children_right, score
    return [Node(*node) for node in zip(*(column.tolist() for column in columns), strict=True)]


def read_model(path: str | Path) -> Model:
    text = Path(path).read_bytes()
    try:
        header = msgspec.json.decode(text, type=Header)
        if header.format != FORMAT:
            raise InputError(f"{path} is not a saved behavior classifier")
        if header.version != VERSION:
            raise InputError(f"{path} has format version {header.version}: upgrade crowdtell")
        return msgspec.json.decode(text, type=Model)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise InputError(f"{path} is not a saved behavior classifier: {error}") from error


def _walk(tree: list[Node], values: np.ndarray) -> np.ndarray:
    columns = zip(*map(msgspec.structs.astuple, tree), strict=True)
    feature, threshold, left, right, score = map(np.array, columns)
    at = np.zeros(len(values), dtype=int)
    while len(rows := np.flatnonzero(left[at] != LEAF)):
        node = at[rows]
        at[rows] = np.where(values[rows, feature[node]] <= threshold[node], left[node], right[node])
    return score[at]
