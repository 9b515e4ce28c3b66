"""How fast each respondent was, where they were fastest."""

import numpy as np
import pandas as pd

WINDOW = 3  # items, the shortest page. One quick answer says little


def fastest_page(seconds: np.ndarray) -> np.ndarray:
    """By respondent, their time there as a share of the median time; NaN if it is not known."""
    logs = pd.DataFrame(np.log(np.where(seconds > 0, seconds, np.nan)))
    by_page = (logs - logs.median()).T.rolling(WINDOW).mean()
    return np.exp(by_page.min().to_numpy())
