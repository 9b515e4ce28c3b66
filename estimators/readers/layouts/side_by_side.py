"""A row for each task, with numbered answers: `worker1, label1, worker2, label2`.

Or with several questions for each numbered worker: `rater1_mood, rater1_topic, rater2_mood`.
"""

import re
from collections import defaultdict

import numpy as np
import pandas as pd

from ...phrases import some
from ..cells import all_text, concatenated, filled
from ..columns import repeat_rate
from ..names import RATER, USUAL, plain
from ..options import ROW
from ..source import Source

NUMBERED = re.compile(r"(\D*)(\d+)(\D*)")
WHO = re.compile(RATER, re.I)


def unstack_answers(source: Source) -> None:
    """Give each number a row of its own, if the table has such columns."""
    options, table = source.options, source.table
    if options.wide or source.inner or options.listed("worker") or source.find("worker"):
        return
    series: dict[str, dict[str, str]] = defaultdict(dict)
    for name in table.columns:
        if found := NUMBERED.fullmatch(name):
            series[(found[1] + found[3]).strip(" _.-")][found[2]] = name
    series = {stem: names for stem, names in series.items() if len(names) > 1}
    named = [stem for stem in series if WHO.search(stem) or plain(stem) in USUAL["worker"]]
    if not named or any(label in table for label in options.listed("label")):
        return
    ids = next(
        (x for x in named if plain(x) in USUAL["worker"] and _are_ids(table, series[x])), None
    )
    numbers = series[ids or named[0]]
    stems = [x for x in (series if ids else named) if series[x].keys() == numbers.keys()]
    if len(stems) < 2:
        return
    short = {x: "worker" if x == ids else WHO.sub("", x).strip(" _.-") or "label" for x in stems}
    stacked = [name for number in numbers for name in (series[stem][number] for stem in stems)]
    source.named(ROW)
    rest = table.drop(columns=[*stacked, *filter(None, map(source.find, short.values()))])
    parts = []
    for number in numbers:
        own = pd.DataFrame({short[stem]: table[series[stem][number]] for stem in stems})
        given = pd.concat([filled(cells) for _, cells in own.items()], axis=1).any(axis=1)
        if not ids:
            own["worker"] = f"{WHO.findall(named[0])[0]}{number}"
        parts.append(pd.concat([rest, own], axis=1)[given])
    source.table = concatenated(parts)
    source.aliases = {a: name for a, name in source.aliases.items() if name in source.table}
    source.inner = list({*short.values(), "worker"})
    source.notes.append(f"Took a row for each number in the columns {some(stacked, 4)}.")


def _are_ids(table: pd.DataFrame, names: dict[str, str]) -> bool:
    """The workers in a row differ, where their labels would often be the same."""
    cells = all_text(table[list(names.values())].head(1000)).to_numpy(object)
    return repeat_rate(np.nonzero(cells != "")[0], cells[cells != ""]) < 0.02
