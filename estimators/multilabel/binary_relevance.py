from ..labels import MajorityVote
from ..labels.base import Aggregator
from .base import SubsetAggregator


class BinaryRelevance(SubsetAggregator):
    """Each label is a yes-or-no question of its own, by default settled by majority vote."""

    default_base = MajorityVote

    def __init__(self, base_aggregator: Aggregator | None = None, threshold: float = 0.5) -> None:
        self.base_aggregator = base_aggregator
        self.threshold = threshold

    def _subsets(self, labels: int) -> list[list[int]]:
        return [[label] for label in range(labels)]
