"""The columns that could be the task and the worker, in a table with a row for each answer."""

import re
from collections.abc import Iterator
from itertools import chain, combinations

import numpy as np

from ..cells import filled
from ..columns import (
    Agreement,
    count_distinct,
    key_codes,
    label_codes,
    repeat_rate,
    varies,
)
from ..layouts.content import is_content
from ..layouts.families import Family
from ..layouts.fields import possible_answers
from ..layouts.keys import FEW_REPEATS, find_worker, task_names
from ..names import AN_ID, MAYBE_WORKER, PERSONAL, RATER, USUAL, is_bookkeeping, is_summary, plain
from ..options import FILE, KEY, NOBODY, ROW
from ..source import Change, Source
from .row_names import row_name

MOST_KEYS = 12
MOST_LABELS = 30
WHO = re.compile(rf"{RATER}|turk|participant|respondent|volunteer|expert|person|who$|_by$", re.I)
ASPECT = re.compile(
    r"question|aspect|dimension|criteri|attribute|metric|field|variable|scale", re.I
)


class KeySearch:
    """The columns that could be a task and a worker, by how well the answers then agree."""

    def __init__(self, source: Source, families: list[Family]) -> None:
        self.source, table = source, source.table
        self.worker = find_worker(source)
        self.ranks = {x: at for at, x in enumerate(chain(*task_names(source, self.worker)))}
        taken = {*source.objects, ROW, NOBODY, *([] if source.files else [FILE])}
        names = [x for x in table.columns[:200] if x not in taken and not is_summary(x)]
        self.codes = {name: key_codes(table[name]) for name in names}
        names = [name for name in names if self.codes[name].max() > 0]
        usual = source.chosen(names) or [source.find(*USUAL["label"]) or ""]
        usual = [name for name in usual if name in names and name in (source.inner or names)]
        free = [x for x in names if x in (source.inner or names) and not AN_ID.search(x)]
        free = [x for x in free if not (is_bookkeeping(x) or is_content(x))]
        self.labels = {x: label_codes(table[x]) for x in dict.fromkeys(usual + free[:MOST_LABELS])}
        keys = [x for x in names if self.codes[x].max() < 0.9 * len(table) and x not in usual]
        keys = [x for x in keys if filled(table[x]).mean() > 0.9 and not PERSONAL.search(x)]
        for family in families:  # columns that are all much alike hold answers
            sizes = [count_distinct(cells) for cells in family.cells.T]
            if len(sizes) > 2 and max(sizes) <= 1.5 * np.median(sizes) + 1:
                keys = [name for name in keys if name not in family.names]
        self.keys = sorted(keys, key=self._preference)[:MOST_KEYS]

    def _preference(self, name: str) -> tuple:
        hinted = name == self.worker or WHO.search(name) or AN_ID.search(name) or name == KEY
        return self.ranks.get(name, len(self.ranks)), not hinted, -self.codes[name].max()

    def changes(self) -> Iterator[Change]:
        source, worker = self.source, self.worker
        if worker and (source.options.worker or plain(worker) not in MAYBE_WORKER):
            workers = [worker]
        else:
            workers = [x for x in self.keys if WHO.search(x) or x == worker]
            workers = workers or [x for x in self.keys if x not in self.ranks or AN_ID.search(x)]
            workers = [x for x in workers if not (is_content(x) or is_bookkeeping(x))]
        found = [each for name in workers for each in self._for_worker(name)]
        best = max((kappa for kappa, _ in found), default=0)
        found.sort(key=lambda each: -round(each[0], 1))
        yield from [change for kappa, change in found if kappa >= min(best, best / 2)][:6]
        if source.inner and not (worker or found):
            yield {"task": row_name(source), "worker": NOBODY}
        elif source.inner:
            yield {"task": row_name(source)}
        elif not (found or worker):
            yield from ({"task": x, "worker": NOBODY} for x in self.keys[:2] if x in self.ranks)

    def _for_worker(self, worker: str) -> Iterator[tuple[float, Change]]:
        table, options = self.source.table, self.source.options
        who = key_codes(table[worker])
        if len(who) < 2 * count_distinct(who) or (
            self.source.inner and worker == KEY == self.worker
        ):
            return
        keys = [name for name in self.keys if name != worker]
        single = [name for name in keys if repeat_rate(who, self.codes[name]) <= FEW_REPEATS]
        pairs = combinations([name for name in keys if name not in single], 2)
        tasks = [[name] for name in single] + [list(pair) for pair in pairs]
        if worker in self.source.inner:
            tasks.append([ROW])
        if given := [self.source.named(name) for name in options.listed("task")]:
            tasks = [given] + [[*given, name] for name in keys if name not in given]
        for names in tasks:
            task = key_codes(*(table[name] for name in names))
            if repeat_rate(task) < 0.2 or repeat_rate(task, who) > FEW_REPEATS:
                continue
            if (kappa := self._agreement(task, worker, names)) is None:
                continue
            change = {"worker": options.worker or worker}
            question = next(
                (x for x in names if ASPECT.search(x) and self.codes[x].max() < 30), None
            )
            if len(names) > 1 and (question or given):
                rest = [name for name in names if name != (question or names[-1])]
                yield kappa, change | {"task": rest, "question": question or names[-1]}
            needlessly_fine = len(names) > 1 and single
            yield kappa - 0.1 if needlessly_fine else kappa, change | {"task": names}

    def _agreement(self, task: np.ndarray, worker: str, names: list[str]) -> float | None:
        """On the column that differs within tasks and is most agreed on, if there is one."""
        table = self.source.table
        free = [name for name in self.labels if name not in (worker, *names)]
        found = [
            Agreement.of(task, self.labels[name])
            for name in possible_answers(table, free, table[worker])
            if (len(free) == 1 or varies(table[name], task)) and varies(table[name], table[worker])
        ]
        return max((each.kappa for each in found if not each.absent), default=None)
