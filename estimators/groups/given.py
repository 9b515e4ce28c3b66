"""The user's own groups of workers, and whether verdicts fall unevenly on one."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from crowdtell.schema import COLUMNS, InputError

from ..phrases import VERDICTS, count, quote, some
from ..preparation.frames import as_frame
from ..preparation.spelling import fold

Groups = str | pd.Series | Mapping[Any, Any] | None

MOST_GROUPS = 50
UNEVEN = 0.05  # the chance of pointing to any group where verdicts fall at random
ADVERSE = {"exclude": ["exclude"], "exclude or retrain": ["exclude", "retrain"]}


def take_groups(table: Any, group: Groups) -> tuple[Any, pd.Series | None]:
    """The answers without the groups' column, so that no model sees it; and groups by worker."""
    answers = None if group is None else as_frame(table)
    if group is None or answers is None or "worker" not in answers:
        return table, None
    if isinstance(group, str):
        if group not in answers:
            raise InputError(f"there is no column {quote(group)} among {some(answers.columns, 12)}")
        cells = answers[group].set_axis(pd.Index(answers["worker"]))
        answers = answers if group in (*COLUMNS, "machine") else answers.drop(columns=group)
    else:
        cells = pd.Series(group)
    groups = groups_by_worker(cells)
    if not 2 <= groups.nunique() <= MOST_GROUPS:
        raise InputError(
            f"{quote(cells.name or 'group')} gives {count(groups.nunique(), 'group')}, and 2 to "
            f"{MOST_GROUPS} can be compared"
        )
    return answers, groups


def groups_by_worker(cells: pd.Series) -> pd.Series:
    """From cells by worker, some of which may be empty. Each group has one spelling."""
    code, values = pd.factorize(cells)
    spellings: dict[str, str] = {}
    texts = [f"{x:.15g}" if isinstance(x, float) else str(x).strip() for x in values]
    names = np.array([*(spellings.setdefault(fold(x), x) for x in texts), ""], object)[code]
    pairs = pd.DataFrame({"worker": cells.index, "group": names})[names != ""].drop_duplicates()
    groups, column = pairs.set_index("worker")["group"], quote(cells.name or "group")
    if not groups.index.is_unique:
        conflicting = groups.index[groups.index.duplicated()].unique()
        raise InputError(
            f"a worker is in one group, but {column} has several for {some(conflicting, 3)}"
        )
    return groups


def with_groups(workers: pd.DataFrame, groups: pd.Series | None, notes: list[str]) -> pd.DataFrame:
    """The workers' table with a `group` column. An uneven share of verdicts is noted."""
    if groups is None:
        return workers
    groups = groups.set_axis(groups.index.astype(str))
    workers = workers.assign(group=groups.reindex(workers.index.astype(str)).to_numpy(object))
    if workers["group"].nunique() < 2:
        raise InputError("the workers who answered are not in two of the given groups or more")
    notes += filter(None, verdicts_by_group(workers)["uneven"])
    return workers


def verdicts_by_group(workers: pd.DataFrame) -> pd.DataFrame:
    """By group: its workers, each verdict's count, and in `uneven` any evidence of an excess."""
    table = pd.crosstab(workers["group"], workers["verdict"])
    table = table.reindex(columns=list(VERDICTS), fill_value=0).rename_axis(columns=None)
    table.insert(0, "workers", table.sum(axis=1))
    return table.assign(uneven=[_excess(table, name) for name in table.index])


def _excess(table: pd.DataFrame, name: str) -> str:
    """Fisher's exact test against all other groups, with Bonferroni's correction."""
    from scipy.stats import hypergeom

    size, everyone = table["workers"][name], table["workers"].sum()
    for phrase, verdicts in ADVERSE.items():
        marked = table[verdicts].sum(axis=1)
        own, total = marked[name], marked.sum()
        if hypergeom.sf(own - 1, everyone, total, size) < UNEVEN / len(table) / len(ADVERSE):
            return (
                f"Verdicts fall unevenly on the group {quote(name)}: {own:,} of {size:,} "
                f"({own / size:.0%}) are marked {phrase}, against "
                f"{(total - own) / (everyone - size):.0%} of the others. Read their reasons "
                "before you act."
            )
    return ""
