"""The 90 % intervals of scores."""

import numpy as np

Z_90 = 1.645


def score_columns(score: np.ndarray, deviation: np.ndarray) -> dict[str, np.ndarray]:
    """For a table, from a normal distribution."""
    margin = Z_90 * deviation
    return {"score": score, "score_low": score - margin, "score_high": score + margin}
