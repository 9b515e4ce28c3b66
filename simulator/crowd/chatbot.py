"""What it takes to ask a chatbot: copy the content, and be away until it has replied."""

import numpy as np

REPLY_SECONDS = 8


def asking_a_chatbot(
    behavior: dict[str, np.ndarray], asked: np.ndarray, pace: float, rng: np.random.Generator
) -> dict[str, np.ndarray]:
    """The behavior columns that change."""
    wait = asked * np.rint(1000 * pace * REPLY_SECONDS * rng.lognormal(0, 0.4, len(asked)))
    times = ("seconds", "answer_seconds", "away_seconds")
    changed = {name: np.rint(1000 * behavior[name] + wait) / 1000 for name in times}
    return changed | {"keys": behavior["keys"] + 2 * asked, "copies": asked.astype(int)}
