"""Keep, retrain, exclude or unsure: the state that the posterior makes probable."""

import numpy as np

from ..constants import SURE, SURE_TO_ACT
from ..kinds.fitting import CAREFUL, CARELESS, CERTAIN, MISTAKEN
from .evidence import Evidence


def decide(evidence: Evidence) -> np.ndarray:
    fit = evidence.fit
    careless = np.minimum(fit.states[:, CARELESS], fit.states_alone[:, CARELESS])
    can_be_mistaken = fit.states_alone[:, MISTAKEN] > np.exp(-CERTAIN / 4)
    return np.select(
        [
            evidence.blind,
            ~evidence.judged,
            careless > SURE,
            # Retraining costs a worker little, and so takes less proof. It mends only mistakes.
            (_against(evidence) > 0.5) & can_be_mistaken & (fit.attention.checks.careless < 0.5),
            fit.states[:, CAREFUL] > 2 / 3,
        ],
        ["exclude", "unsure", "exclude", "retrain", "keep"],
        "unsure",
    )


def settled(evidence: Evidence) -> np.ndarray:
    """Whether the evidence against a worker is enough to act on while the job runs.

    A careful worker's odds of being otherwise are a martingale, so they seldom ever get this high,
    however often they are looked at (Ville's inequality).
    """
    return _against(evidence) > SURE_TO_ACT


def _against(evidence: Evidence) -> np.ndarray:
    """The chance that a worker is not careful. It must show without learned behavior too."""
    fit = evidence.fit
    return 1 - np.maximum(fit.states[:, CAREFUL], fit.states_alone[:, CAREFUL])
