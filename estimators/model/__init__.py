"""The default model, on arrays of codes. Its equations are in docs/model.md."""

from .behavior import Behaviors, Effect
from .job import Fit, fit_job
from .question import Estimate, Question
from .record import Beta

__all__ = ["Behaviors", "Beta", "Effect", "Estimate", "Fit", "Question", "fit_job"]
