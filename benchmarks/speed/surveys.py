"""Ten thousand simulated respondents by two hundred items, in CPU seconds.

python benchmarks/speed/surveys.py
"""

from functools import partial

import numpy as np
import pandas as pd
from _timing import timed
from threadpoolctl import threadpool_limits

from crowdtell.estimators import analyze

RESPONDENTS, TRAITS, ITEMS_A_TRAIT = 10_000, 20, 10

if __name__ == "__main__":
    rng = np.random.default_rng(0)
    traits = np.repeat(rng.normal(size=(RESPONDENTS, TRAITS)), ITEMS_A_TRAIT, axis=1)
    points = (3 + traits + rng.normal(0, 0.7, traits.shape)).round().clip(1, 5).astype(int)
    answers = pd.DataFrame(points).rename_axis(index="worker", columns="task").stack()
    answers = answers.reset_index(name="label").assign(seconds=rng.lognormal(1, 0.5, points.size))
    with threadpool_limits(1):
        took, result = timed(partial(analyze, answers))
    print(f"{took:.1f} s  target 10  read as a survey: {result.summary['survey']}")
