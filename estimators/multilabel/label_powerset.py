from ..labels import DawidSkene
from ..labels.base import Aggregator
from .base import SubsetAggregator


class LabelPowerset(SubsetAggregator):
    """Each whole set that occurs is a class, and a task gets the most probable one."""

    default_base = DawidSkene

    def __init__(self, base_aggregator: Aggregator | None = None) -> None:
        self.base_aggregator = base_aggregator

    def _subsets(self, labels: int) -> list[list[int]]:
        return [list(range(labels))]
