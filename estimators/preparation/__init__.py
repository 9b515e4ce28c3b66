"""An answers table as it arrives, made fit for a model."""

from .answers import Prepared, as_answers, prepare

__all__ = ["Prepared", "as_answers", "prepare"]
