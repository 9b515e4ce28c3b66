"""Free text: transcripts, which are merged, as against options and comments, which are not."""

from collections.abc import Collection

import numpy as np
import pandas as pd

from crowdtell.schema import InputError

from ...encoding import rows_by
from ...kinds.text import Text
from ...kinds.text.peers import resemblance, similarities
from ...kinds.text.words import Texts
from ...phrases import count, some
from ..values.prose import INVITES_TEXT, are_wordy

ALIKE = 0.2  # the resemblance from which texts are merged
CLEARLY_ALIKE = 0.6  # the same for reasons, which share words with their task and its label
FEWEST_COMPARED = 8  # answers, below which the resemblance says little
MOST_TASKS = 2_000  # that are looked at
MOSTLY_SAME_WORDS = 0.5  # the similarity of a variant to its task's commonest answer
SELDOM_EQUAL = 1 / 6  # of pairs of wrong answers: half of what four options would give
FEWEST_PAIRS, ENOUGH_PAIRS = 3, 30


def are_sentences_by_task(distinct: Collection[str], cells: pd.Series, tasks: pd.Series) -> bool:
    """Whether answers are several words long, and hardly any is given on two tasks."""
    if len(distinct) < FEWEST_COMPARED or not are_wordy(distinct):
        return False
    votes = _votes(cells, tasks)
    several = votes["task"].nunique() > 1 and votes["times"].max() > 1
    return bool(several and (votes["cell"].value_counts() > 1).mean() < 0.2)


def are_typed(cells: pd.Series, tasks: pd.Series) -> bool:
    """Whether the answers that differ from their task's commonest each do so in their own way.

    Among a task's options, workers who are wrong often choose the same one. With few answers a
    task that cannot show, and the variants must also be close to the commonest answer.
    """
    votes = _votes(cells, tasks)
    commonest = votes.groupby("task").transform("first")
    variants = votes[votes["cell"] != commonest["cell"]]
    # Two equal variants would have outvoted a lone answer.
    pairs, equal = _pairs_within_tasks(variants[commonest["times"][variants.index] > 1])
    if pairs >= ENOUGH_PAIRS:
        return equal <= SELDOM_EQUAL * pairs
    pairs, equal = _pairs_within_tasks(variants)
    if pairs < FEWEST_PAIRS or equal > SELDOM_EQUAL * pairs:
        return False
    texts = Texts([*variants["cell"], *commonest["cell"][variants.index]])
    similarity = similarities(*np.split(np.array(texts.sentences, object), 2))
    return bool((similarity >= MOSTLY_SAME_WORDS).mean() >= 1 / 3)


def _pairs_within_tasks(votes: pd.DataFrame) -> tuple[int, int]:
    """The pairs of answers to one task, and those of them that are equal."""
    by_task, by_cell = votes.groupby("task")["times"].sum(), votes["times"]
    return int((by_task * (by_task - 1)).sum()) // 2, int((by_cell * (by_cell - 1)).sum()) // 2


def _votes(cells: pd.Series, tasks: pd.Series) -> pd.DataFrame:
    """How many `times` each `task` was given each `cell`, the commonest first."""
    task = pd.factorize(tasks, sort=True)[0]
    taken = (task % (1 + task.max() // MOST_TASKS) == 0) & (cells.notna() & (cells != ""))
    given = pd.DataFrame({"task": task[taken], "cell": cells[taken].map(str).to_numpy(object)})
    votes = given.groupby(["task", "cell"]).size().reset_index(name="times")
    return votes.sort_values("times", ascending=False, kind="stable")


def find_comments(answers: pd.DataFrame, notes: list[str]) -> np.ndarray:
    """Marks the answers that are comments."""
    text = (answers["kind"] == Text.kind).to_numpy()
    marked, several = np.zeros(len(answers), bool), "question" in answers
    if not text.any():
        return marked
    questions = rows_by(answers, "question") if several else {"": np.arange(len(answers))}
    for name, rows in questions.items():
        if text[rows].all():
            marked[rows] = _is_comment(str(name), answers.iloc[rows], len(questions) == 1)
        else:  # beside choices, as in "other, please say"
            marked[rows] = text[rows]
    where = f" to {some(answers.loc[marked, 'question'].unique())}" if several else ""
    if marked.all():
        raise InputError(
            f"the answers{where} are free text that cannot be merged, as those to one task do not "
            "resemble each other; name a column of choices with --label, or pass --kind single to "
            "compare the texts exactly"
        )
    if marked.any():
        notes.append(
            f"Did not merge {count(marked.sum(), 'comment')}{where}: free text is merged only "
            "where the answers to one task resemble each other."
        )
    return marked


def _is_comment(name: str, answers: pd.DataFrame, alone: bool) -> bool:
    alike, compared = resemblance(answers)
    if alone:
        return compared >= FEWEST_COMPARED and alike < ALIKE
    if compared < FEWEST_COMPARED or answers["task"].nunique() < 2:
        return True
    return alike < (CLEARLY_ALIKE if INVITES_TEXT.search(name) else ALIKE)
