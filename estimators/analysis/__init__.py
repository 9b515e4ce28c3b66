"""A whole job's answers in; labels, verdicts and a summary out."""

from .analyze import analyze
from .result import Analysis

__all__ = ["Analysis", "analyze"]
