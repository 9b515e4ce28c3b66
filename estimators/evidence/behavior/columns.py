"""The behaviors that a job's answers came with."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from crowdtell.schema import behavior_columns

from ...encoding import compact
from ...job import Job
from .features import Behaviors

READING = ("seconds", "view_seconds")
NOT_CONDUCT = ("chars", "lost_events")  # the one is the task's, and the other the network's


def read_behaviors(job: Job) -> Behaviors:
    group = np.zeros(len(job.worker), np.intp)
    for position, question in enumerate(job.questions):
        group[question.rows] = position
    for name in ("input_mode", "variant"):
        if name in job.answers:
            code, values = job.answers[name].factorize(use_na_sentinel=False)
            group, _ = compact(group * len(values) + code, (group.max() + 1) * len(values))
    return Behaviors(_columns(job.answers), job.item, job.worker, group)


def _columns(answers: pd.DataFrame) -> Iterator[tuple[str, np.ndarray]]:
    for name in sorted(behavior_columns(answers.columns)):
        values = answers[name].to_numpy(float, na_value=np.nan)
        if name in READING and "chars" in answers:
            yield f"{name}_per_char", values / answers["chars"].clip(1).to_numpy(float)
        if name not in NOT_CONDUCT:
            yield name, values
