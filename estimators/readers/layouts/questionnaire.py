"""Which of a form's questions make up the job."""

import pandas as pd

from ...preparation.kinds import is_free_text
from ..cells import all_text
from ..names import CHECK, PERSONAL
from .families import alike, sample


def impersonal(fields: pd.DataFrame, wording: dict[str, str]) -> list[str]:
    """The questions that someone answered, without consent, demographics and the like."""
    names = [name for name in fields.columns if (fields[name] != "").any()]
    return [name for name in names if not PERSONAL.search(f"{name}\n{wording.get(name)}")]


def questionnaire_items(fields: pd.DataFrame, wording: dict[str, str]) -> list[str]:
    """The choices. Where most share their options, the few others are about something else."""
    fields = all_text(fields)
    same = pd.Series(range(len(fields)), fields.index)
    names = [x for x in impersonal(fields, wording) if not is_free_text(x, fields[x], same, True)]
    similar = {name for group in alike(sample(fields[names])) for name in group}
    if len(similar) < len(names) / 2:
        return names
    matrices = {name.rpartition("_")[0] for name in similar} - {""}
    similar |= {name for name in names if CHECK.search(f"{name} {wording.get(name)}")}
    return [name for name in names if name in similar or name.rpartition("_")[0] in matrices]
