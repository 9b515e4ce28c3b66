"""Aggregators for single-choice questions."""

from .dawid_skene import DawidSkene
from .majority_vote import MajorityVote

__all__ = ["DawidSkene", "MajorityVote"]
