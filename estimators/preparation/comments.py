"""Free text that cannot be merged, as the answers to one task do not resemble each other."""

import numpy as np
import pandas as pd

from crowdtell.schema import InputError

from ..encoding import rows_by
from ..kinds.text import Text
from ..kinds.text.peers import resemblance
from ..phrases import count, some
from .values.prose import INVITES_TEXT

ALIKE = 0.2  # the resemblance from which texts are merged
CLEARLY_ALIKE = 0.6  # the same for reasons, which share words with their task and its label
FEWEST_COMPARED = 8  # answers, below which the resemblance says little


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
