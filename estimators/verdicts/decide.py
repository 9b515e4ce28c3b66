"""Keep, retrain, exclude or unsure."""

import numpy as np

from ..evidence.record import Beta
from .evidence import Evidence

FEWEST = 5  # checked answers, here or in earlier batches, for any verdict
KEEP_WITHIN, KEEP_SURE = 0.15, 0.75
POOR_BY = 0.1  # times the clarity of the labels, as doubt in them blurs every gap
POOR_SURE, WEAK_SURE = 0.73, 0.5  # retraining costs a worker less, and so takes less proof
NEWCOMER = 9  # with about this many checked answers or fewer, excluding takes more proof
INGRAINED = 6.0  # the surprise of a habit that counts even where it costs little accuracy
GUESSING = 0.3  # of a good worker's skill
CONSISTENT = 0.8  # of a worker's extra errors that their habits must explain
ONE_LABEL = 0.98


def decide(evidence: Evidence, past: Beta) -> np.ndarray:
    """Any verdict against a worker must also hold on their answers alone."""
    fit, par = evidence.fit, evidence.par(evidence.fit.credit)
    guessing = GUESSING * evidence.typical(evidence.skill, 0.75)
    floor, margin = fit.luck + guessing * (1 - fit.luck), POOR_BY * fit.record.clarity
    below = np.minimum(
        *(
            x.below(np.maximum(evidence.par(x) - margin, floor))
            for x in (fit.credit, fit.credit_alone)
        )
    )
    record = evidence.checked + past.weight
    poor = below > POOR_SURE + (1 - POOR_SURE) * np.exp(-((record / NEWCOMER) ** 2))
    weak = below > WEAK_SURE
    unskilled = evidence.skill < guessing
    good = (1 - fit.credit.below(par - KEEP_WITHIN) > KEEP_SURE) & ~unskilled

    explained, ingrained = _habit_strength(evidence)
    extra_errors = evidence.checked * evidence.usual_agreement - evidence.agreed
    consistent = (explained > 0) & (explained >= CONSISTENT * extra_errors)
    one_label = evidence.sameness >= ONE_LABEL
    judged = evidence.informative & (record >= FEWEST)
    return np.select(
        [
            ~judged,
            one_label & ingrained,
            consistent & (weak | ingrained & (fit.credit_alone.mean < par)),
            poor,
            good & ~one_label,
        ],
        ["unsure", "exclude", "retrain", "exclude", "keep"],
        "unsure",
    )


def _habit_strength(evidence: Evidence) -> tuple[np.ndarray, np.ndarray]:
    """The extra errors that a worker's habits explain, and whether one is their usual answer.

    A guesser errs in every way, so beyond the strongest, only habits that are nearly rules count.
    """
    habits, workers = evidence.habits, len(evidence.checked)
    rate = habits["times"] / habits["of"]
    first = ~habits["worker"].duplicated()
    rule = (rate > 0.7) & ~habits.duplicated(["worker", "question", "given"])
    extra = (habits["times"] - habits["of"] * habits["usual"]) * (first | rule)
    ingrained = (
        first & (rate > 0.6) & (rate > habits["usual"] + 0.4) & (habits["surprise"] > INGRAINED)
    )
    return (
        np.bincount(habits["worker"], extra, workers),
        np.bincount(habits["worker"], ingrained, workers) > 0,
    )
