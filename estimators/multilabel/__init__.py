"""Aggregators for multi-select questions, each built on a single-choice one."""

from .binary_relevance import BinaryRelevance
from .label_powerset import LabelPowerset
from .rakel import RAkEL

__all__ = ["BinaryRelevance", "LabelPowerset", "RAkEL"]
