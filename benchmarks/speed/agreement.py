"""Krippendorff's alpha with its interval, beside evalica's `alpha_bootstrap`, in CPU seconds.

python benchmarks/speed/agreement.py

Ours starts from the answers table and gives the other coefficients too. evalica starts from its
own matrix, and draws its default of 5,000 resamples.
"""

from functools import partial

import evalica
import numpy as np
import pandas as pd
from _timing import CORE, timed
from threadpoolctl import threadpool_limits

from crowdtell.estimators.analysis.agreement import measure_agreement
from crowdtell.estimators.job import Job
from crowdtell.estimators.preparation import prepare
from crowdtell.simulator import simulate

LEVELS = {
    "nominal": {"preset": "demo"},
    "ordinal": {"preset": "ratings"},
    "interval": {"preset": "ratings", "bounds": [0, 100]},
}


def ours(answers: pd.DataFrame) -> dict:
    job = Job(prepare(answers, None))
    return measure_agreement(job.questions[0], np.zeros(len(job.workers), bool))


if __name__ == "__main__":
    with threadpool_limits(1):
        for level, settings in LEVELS.items():
            for tasks in (200, 2_000, 20_000):
                answers = simulate(tasks=tasks, **settings).answers[[*CORE, "kind"]]
                numbers = (
                    pd.factorize(answers["label"])[0] if level == "nominal" else answers["label"]
                )
                matrix = answers.assign(label=numbers).pivot(
                    index="worker", columns="task", values="label"
                )
                took, found = timed(partial(ours, answers))
                peer, theirs = timed(partial(evalica.alpha_bootstrap, matrix, level))
                print(
                    f"{level:8} {len(answers):7,} answers {took:6.3f} s  evalica {peer:6.3f} s  "
                    f"ratio {peer / took:6.1f}  target 2  "
                    f"alphas differ by {abs(found['alpha'] - theirs.alpha):.0e}"
                )
