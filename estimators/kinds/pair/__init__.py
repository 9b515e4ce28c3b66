"""Pairwise comparisons: a ranking of the items, and a label for each pair."""

from .question import Pair

__all__ = ["Pair"]
