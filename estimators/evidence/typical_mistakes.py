"""Each worker's most telling mistake: the one that they make far more often than the crowd."""

import numpy as np
import pandas as pd
from scipy.special import rel_entr

from ..kinds import Labelling
from ..kinds.mistakes import NONE
from ..phrases import quote

SURPRISE = 2.5  # log likelihood ratio against the crowd's rate, from which it is typical
FEWEST_TIMES = 3
COLUMNS = ["worker", "times", "of", "usual", "surprise", "question", "true", "given"]


def find_typical_mistakes(labellings: list[Labelling]) -> pd.DataFrame:
    """A row for each typical mistake, a worker's most surprising first: `times` in `of` tasks.

    `usual` is the others' rate. `true` and `given` are label codes of that `question`.
    """
    found = [pd.DataFrame(np.zeros((0, len(COLUMNS)), int), columns=COLUMNS)]
    for position, labelling in enumerate(labellings):
        made = labelling.mistakes.of_workers("backed")
        rate = made["times"] / made["of"]
        usual = (made["all_times"] - made["times"] + 0.5) / (made["all_of"] - made["of"] + 2)
        surprise = (rel_entr(rate, usual) + rel_entr(1 - rate, 1 - usual)) * made["of"]
        made = made.assign(
            usual=usual,
            surprise=surprise.round(6),
            question=position,
            worker=labelling.question.workers[made["worker"]],
        )
        often = (rate > usual) & (made["times"] >= FEWEST_TIMES)
        found.append(made.loc[often & (made["surprise"] > SURPRISE), COLUMNS])
    return pd.concat(found, ignore_index=True).sort_values(
        "surprise", ascending=False, kind="stable"
    )


def describe_mistake(mistake: dict, labellings: list[Labelling]) -> str:
    labelling = labellings[mistake["question"]]
    name, labels = labelling.question.name, labelling.mistakes.labels
    true, given = (quote(labels[mistake[side]]) for side in ("true", "given"))
    tasks = f"{mistake['times']:,.0f} of {mistake['of']:,.0f} tasks"
    where = "" if name is None else f", in question {quote(name)}"
    if mistake["given"] == NONE:
        return f"Left out {true} on {tasks} where others tick it{where}"
    if mistake["true"] == NONE:
        return f"Ticked {given} on {tasks} where others do not{where}"
    return f"Chose {given} on {tasks} that others call {true}{where}"
