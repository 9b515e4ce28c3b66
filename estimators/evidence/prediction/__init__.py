"""Predict people's answers from machines' answers, content and the user's own classifier.

Every prediction is out of fold: no task's prediction has seen that task's own answers.
"""

from .content import Content, Tell, read_content
from .predictor import Predictor

__all__ = ["Content", "Predictor", "Tell", "read_content"]
