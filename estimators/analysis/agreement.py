"""How far workers agreed on each question, in the figures that a paper reports."""

from typing import Any

import numpy as np

from ..kinds import Question
from ..reliability import intraclass, kappa_and_ac1, on_a_line


def measure_agreement(question: Question, excluded: np.ndarray) -> dict[str, Any]:
    """`excluded` marks workers of the whole job. A figure that does not apply is NaN."""
    counts = question.counts()
    everyone = question.disagreement(counts)
    kept = ~excluded[question.workers][question.worker]
    rest = everyone if kept.all() else question.disagreement(question.counts(kept))
    numbers = question.numbers
    kappas = kappa_and_ac1(counts) if question.categorical and numbers is None else (np.nan, np.nan)
    iccs = (np.nan, np.nan) if numbers is None else intraclass(on_a_line(counts, numbers))
    figures = {
        ("alpha", "alpha_low", "alpha_high"): (everyone.alpha, *everyone.interval()),
        ("kept_alpha", "kept_alpha_low", "kept_alpha_high"): (rest.alpha, *rest.interval()),
        ("kappa", "ac1"): kappas,
        ("icc", "icc_mean"): iccs,
    }
    row: dict[str, Any] = {"level": question.level}
    for names, values in figures.items():
        row |= zip(names, values, strict=True)
    return row
