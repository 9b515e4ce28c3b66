"""Transcripts, translations and short answers, merged word by word."""

from .question import Text

__all__ = ["Text"]
