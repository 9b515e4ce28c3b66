"""What was played in the browser, and whether a collector recorded the same."""

from dataclasses import dataclass
from typing import Any, Self

import pandas as pd

from .answering import Answer

# Lengths, pointer travel and key counts are the page's and the browser's own, not the plan's.
PLAYED = ["task", "worker", "question", "label", "kind", "seconds", "answer_seconds", "changes"]
PLAYED += ["views", "view_seconds", "away_seconds"]


@dataclass(frozen=True)
class Played:
    """What was played, under the page's own task ids and labels."""

    answers: pd.DataFrame
    truth: pd.Series

    @classmethod
    def of(cls, rows: list[Answer], labels: dict[tuple[str, str], Any]) -> Self:
        answers = pd.DataFrame(rows, columns=PLAYED)
        truth = pd.Series(labels, name="label").rename_axis(["task", "question"])
        if answers["question"].nunique() > 1:
            return cls(answers, truth)
        return cls(answers.drop(columns="question"), truth.droplevel("question"))

    def differences(self, recorded: pd.DataFrame, tolerance: float = 0.05) -> pd.DataFrame:
        """Each value that `recorded` lacks or has otherwise. `tolerance` is in seconds."""
        keys = [name for name in ("worker", "task", "question") if name in self.answers]
        played = self.answers.set_index(keys)
        found = recorded.reindex(columns=self.answers.columns).astype(dict.fromkeys(keys, str))
        found = found.drop_duplicates(keys).set_index(keys).reindex(played.index)
        rows = [
            (*key, name, ours, theirs)
            for name in played.columns.drop("kind")
            for key, ours, theirs in zip(played.index, played[name], found[name], strict=True)
            if not _matches(ours, theirs, tolerance if name.endswith("seconds") else 0)
        ]
        return pd.DataFrame(rows, columns=[*keys, "column", "played", "recorded"])


def _matches(played: Any, recorded: Any, tolerance: float) -> bool:
    if isinstance(played, list):
        return isinstance(recorded, list) and set(played) == set(recorded)
    if pd.isna(played):  # the plan does not say
        return True
    if isinstance(played, str):
        return played == recorded
    return pd.notna(recorded) and abs(played - recorded) <= tolerance
