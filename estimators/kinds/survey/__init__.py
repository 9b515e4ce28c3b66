"""Surveys: everyone answers the same items, and the respondent is what is measured."""

from .question import Survey, as_survey
from .recognize import is_survey

__all__ = ["Survey", "as_survey", "is_survey"]
