"""Aggregators for single-choice questions."""

from .dawid_skene import DawidSkene
from .glad import GLAD
from .mace import MACE
from .majority_vote import MajorityVote
from .one_coin import OneCoinDawidSkene

__all__ = ["GLAD", "MACE", "DawidSkene", "MajorityVote", "OneCoinDawidSkene"]
