"""Which tasks are worth another answer: one rule for live jobs, `analyze` and `plan`."""

import numpy as np
import pandas as pd

from .analysis import Analysis
from .analysis.analyze import REVIEW_BELOW
from .sets import distinct_labels

MAX_ANSWERS = 10
DECISIVE_LEAD = 4  # votes. Confidence may stay short of a target, as crowds can be wrong together
CHECKED_TO_STAND_ALONE = 5


def worth_another_answer(
    result: Analysis,
    target: float | None = REVIEW_BELOW,
    max_answers: int = MAX_ANSWERS,
    min_priority: float | None = None,
) -> pd.DataFrame:
    """The unfinished tasks, best first, each with its confidence, answers and priority.

    priority = (1 - confidence) / answers / 2 ** lead, where `lead` is how many more votes the label
    has than any other: doubt is worth paying for only where an answer could change the label.
    A task with several questions goes by the most urgent.
    """
    labels, answers = result.labels, result.answers
    keys = answers[list(labels.index.names)]
    item = labels.index.get_indexer(
        pd.MultiIndex.from_frame(keys) if labels.index.nlevels > 1 else pd.Index(keys["task"])
    )
    confidence = labels["confidence"].to_numpy(float, copy=True)
    given = labels["answers"].to_numpy()
    lead = _leads(labels["label"], answers["label"], item)

    # A lone answer ranks by who gave it. Ranking by what it says would check some labels and not
    # others, and the model would learn each worker's confusions from a slanted sample.
    alone = np.flatnonzero(((given == 1) & ~labels["gold"].to_numpy(bool))[item])
    workers = result.workers
    trust = workers["accuracy_low"].where(workers["checked"] >= CHECKED_TO_STAND_ALONE).fillna(0)
    confidence[item[alone]] = trust.reindex(answers["worker"].iloc[alone])

    priority = (1 - confidence) / given.clip(min=1) * 0.5**lead
    short = np.minimum(confidence, labels["confidence"].to_numpy(float)) < (target or 1)
    wanted = short & (priority > (min_priority or 0))
    wanted &= (given < max_answers) & (lead < DECISIVE_LEAD)
    if (judged := answers["right"].notna().to_numpy()).any():  # then opinions only come along
        wanted &= np.bincount(item, judged, len(labels)) > 0
    tasks = labels[["confidence", "answers"]].assign(priority=priority)[wanted]
    # Shuffled first, since ids are often in order of label.
    tasks = tasks.sample(frac=1, random_state=0)
    tasks = tasks.sort_values("priority", ascending=False, kind="stable")
    tasks.index = tasks.index.get_level_values("task")
    return tasks[~tasks.index.duplicated()]


def _leads(settled: pd.Series, given: pd.Series, item: np.ndarray) -> np.ndarray:
    codes, distinct = distinct_labels(pd.concat([settled, given], ignore_index=True))
    own, codes = codes[: len(settled)], codes[len(settled) :]
    agrees = codes == own[item]
    pairs, votes = np.unique((item * len(distinct) + codes)[~agrees], return_counts=True)
    rival = np.zeros(len(settled), int)
    np.maximum.at(rival, pairs // len(distinct), votes)
    return (np.bincount(item[agrees], minlength=len(settled)) - rival).clip(min=0)
