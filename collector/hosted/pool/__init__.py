"""Which items still need answers, and who holds them.

Everything here runs in the store's one write transaction, so counts are exact however many
workers and collectors there are.
"""

from .pool import Pool, awaiting_model
from .record import record_submits

__all__ = ["Pool", "awaiting_model", "record_submits"]
