"""What Qualtrics's fraud detection says of a response, at the limits that Qualtrics gives."""

import pandas as pd

from ...preparation.values.numbers import read_numbers
from ..source import Source

SCORES = {
    "Q_RecaptchaScore": (lambda score: score < 0.5, "a bot"),
    "Q_RelevantIDFraudScore": (lambda score: score >= 30, "a bot"),
    "Q_RelevantIDDuplicateScore": (lambda score: score >= 75, "a duplicate"),
}
DUPLICATES = ("Q_RelevantIDDuplicate", "Q_DuplicateRespondent", "Q_BallotBoxStuffing")


def fraud_warnings(source: Source) -> pd.Series:
    """By row, sentences of evidence, or none. An empty score means that no check was made."""
    tests = [
        (name, fails(read_numbers(source.cells(name))), what)
        for name, (fails, what) in SCORES.items()
    ]
    tests += [
        (name, source.cells(name).str.strip().str.lower().isin(["true", "1"]), "a duplicate")
        for name in DUPLICATES
    ]
    warnings = source.cells()
    for name, failed, what in tests:
        evidence = f"Qualtrics suspects {what}: {name} is " + source.cells(name) + ". "
        warnings = warnings.mask(failed, warnings + evidence)
    return warnings.str.strip()
