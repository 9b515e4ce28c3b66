"""The pages of a hosted job that its workers see."""

from .routes import blueprint, workers_link

__all__ = ["blueprint", "workers_link"]
