"""An answers table as it arrives, made fit for a model."""

from .answers import Prepared, prepare

__all__ = ["Prepared", "prepare"]
