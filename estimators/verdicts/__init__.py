"""From the model's estimates to a verdict on each worker, with its evidence."""

from .table import describe_workers, worker_notes

__all__ = ["describe_workers", "worker_notes"]
