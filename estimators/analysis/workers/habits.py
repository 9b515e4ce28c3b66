"""Each worker's most telling mistake: the one that they make far more often than the crowd."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from scipy.special import rel_entr

from ...encoding import compact, one_hot
from ...phrases import quote
from ..labelling import Labelling

SURPRISE = 2.5  # log likelihood ratio against the crowd's rate, from which it is a habit
FEWEST_TIMES = 3
COLUMNS = ["worker", "times", "of", "usual", "surprise", "question", "true", "given"]
NONE = -1


def find_habits(labellings: list[Labelling]) -> pd.DataFrame:
    """A row for each habit, a worker's most surprising first: `times` in `of` tasks.

    `usual` is the others' rate. `true` and `given` are label codes of that `question`; in a
    multi-select, `given` is NONE for a label left out and `true` is NONE for one added.
    """
    found = [pd.DataFrame(np.zeros((0, len(COLUMNS)), int), columns=COLUMNS)]
    for position, labelling in enumerate(labellings):
        question = labelling.asked.question
        for table in (_ticks if question.multi else _confusions)(labelling):
            rate = table["times"] / table["of"]
            surprise = rel_entr(rate, table["usual"]) + rel_entr(1 - rate, 1 - table["usual"])
            table = table.assign(surprise=(surprise * table["of"]).round(6), question=position)
            table["worker"] = question.workers[table["worker"]]
            often = (rate > table["usual"]) & (table["times"] >= FEWEST_TIMES)
            found.append(table[often & (table["surprise"] > SURPRISE)])
    return pd.concat(found, ignore_index=True).sort_values(
        "surprise", ascending=False, kind="stable"
    )


def describe_habit(habit: dict, labellings: list[Labelling]) -> str:
    asked = labellings[habit["question"]].asked
    true, given = (quote(asked.labels[habit[side]]) for side in ("true", "given"))
    tasks = f"{habit['times']:,.0f} of {habit['of']:,.0f} tasks"
    where = "" if asked.name is None else f", in question {quote(asked.name)}"
    if habit["given"] == NONE:
        return f"Left out {true} on {tasks} where others tick it{where}"
    if habit["true"] == NONE:
        return f"Ticked {given} on {tasks} where others do not{where}"
    return f"Chose {given} on {tasks} that others call {true}{where}"


def _confusions(labelling: Labelling) -> Iterator[pd.DataFrame]:
    question, classes = labelling.asked.question, len(labelling.asked.labels)
    true = labelling.chosen.indices[question.task].astype(np.intp)
    agrees = true == question.answer
    backers = np.bincount(question.task, agrees) + (question.gold >= 0)
    backed = backers[question.task] > agrees  # someone else gave the task its label
    worker, true, given = question.worker[backed], true[backed], question.answer[backed]
    row, rows = compact(worker * classes + true, len(question.workers) * classes)
    entry, entries = compact(row * classes + given, len(rows) * classes)
    of_row, given = np.divmod(entries, classes)
    worker, true = np.divmod(rows[of_row], classes)
    times, of = np.bincount(entry), np.bincount(row)[of_row]
    kind, _ = compact(true * classes + given, classes**2)
    everyone = np.bincount(kind, times)[kind], np.bincount(true, times)[true]
    yield _table(worker, times, of, *everyone).assign(true=true, given=given)[true != given]


def _ticks(labelling: Labelling) -> Iterator[pd.DataFrame]:
    question = labelling.asked.question
    checked = question.checked[question.task]
    true = labelling.chosen[question.task[checked]]
    given = question.options[question.answer[checked]]
    by_worker = one_hot(question.worker[checked], len(question.workers)).T.tocsr()
    both, present = by_worker @ (true * given), by_worker @ true
    if present.nnz:
        left_out = (present - both).tocoo()
        worker, label = left_out.coords
        everyone = left_out.sum(axis=0)[label], present.sum(axis=0)[label]
        of = present[worker, label] if len(label) else left_out.data
        yield _table(worker, left_out.data, of, *everyone).assign(true=label, given=NONE)
    added = (by_worker @ given - both).tocoo()
    if added.nnz:
        worker, label = added.coords
        everyone = added.sum(axis=0)[label], checked.sum() - present.sum(axis=0)[label]
        of = by_worker.sum(axis=1)[worker] - present[worker, label]
        yield _table(worker, added.data, of, *everyone).assign(true=NONE, given=label)


def _table(
    worker: np.ndarray, times: np.ndarray, of: np.ndarray, all_times: np.ndarray, all_of: np.ndarray
) -> pd.DataFrame:
    usual = (all_times - times + 0.5) / (all_of - of + 2)
    return pd.DataFrame({"worker": worker, "times": times, "of": of, "usual": usual})
