"""A regression that keeps only the effects which the data support."""

import numpy as np
from scipy.special import softmax

EFFECTS = 6
ROUNDS = 15
ODDS_OF_NONE = 2.0  # for each effect, before the data


def sparse_regression(
    gram: np.ndarray, products: np.ndarray, variance: np.ndarray
) -> tuple[np.ndarray, dict[int, tuple[float, float]]]:
    """Posterior mean slopes; and for each effect, its likeliest feature, slope and probability.

    The model is the sum of single effects, or SuSiE (Wang, Sarkar, Carbonetto and Stephens, 2020),
    fitted by their iterative Bayesian stepwise selection. Here each effect may also be absent.

    `gram` is X'PX and `products` X'Py for noise of precision P. `variance` is that of a slope
    which is not 0.
    """
    count = len(products)
    spread = 1 / (gram.diagonal() + 1 / variance)
    slopes, picks = np.zeros((2, EFFECTS, count))
    for _ in range(ROUNDS):
        for effect in range(EFFECTS):
            left = products - gram @ (slopes.sum(axis=0) - slopes[effect])
            evidence = (np.log(spread / variance) + spread * left**2) / 2 - np.log(count)
            picks[effect] = softmax(np.append(evidence, np.log(ODDS_OF_NONE)))[:-1]
            slopes[effect] = picks[effect] * spread * left
    # Features that move together share an effect's probability, so the likeliest speaks for all.
    found = {}
    for effect in np.argsort(picks.sum(axis=1)):
        best = int(picks[effect].argmax())
        found[best] = slopes[effect, best] / picks[effect, best], picks[effect].sum()
    return slopes.sum(axis=0), found
