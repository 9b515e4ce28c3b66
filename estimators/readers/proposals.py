"""Options under which an unclear table may be read, the likeliest first. None is used untried."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, combinations, takewhile

import numpy as np

from .cells import filled
from .columns import Agreement, codes, distinct, is_long_text, label_codes, repeats, varies
from .layouts.content import is_content
from .layouts.families import Families, Family
from .layouts.fields import possible_answers
from .layouts.keys import FEW_REPEATS, find_worker, looks_headless, task_names
from .layouts.lists import parallel_lists
from .names import AN_ID, MAYBE_WORKER, PERSONAL, RATER, USUAL, is_bookkeeping, is_summary, plain
from .options import FILE, KEY, NOBODY, ROW
from .source import Change, Source, choose

LOOKED_AT = 30_000  # rows
MOST_KEYS = 12
MOST_LABELS = 30
MOST_NAMED = 60  # columns in one command
WHO = re.compile(rf"{RATER}|turk|participant|respondent|volunteer|expert|person|who$|_by$", re.I)
ASPECT = re.compile(
    r"question|aspect|dimension|criteri|attribute|metric|field|variable|scale", re.I
)


def propose(source: Source) -> Iterator[Iterable[Change]]:
    """Rounds of changes. A round is tried only if none before it gave a reading."""
    options = source.options
    source.table = source.table.head(LOOKED_AT).copy(deep=False)
    if source.platform:
        yield _finer_tasks(source)
        return
    if not options.no_header and looks_headless(source.table):
        yield [{"no_header": True}]
        return
    if source.sheet and source.notes and not options.listed("sheet"):
        yield [{"sheet": "*"}]
    lists = _lists(source)
    families = [] if source.inner else Families(source).found
    wide = _wide(source, families)
    if any(family.named for family in families):
        yield wide
    long = chain(_Keys(source, families).long(), _ticks(source))
    if find_worker(source):
        yield long
    # A whole object comes before the lists inside it.
    for depth in sorted({names[0].count(".") for names in lists}):
        own = [names for names in lists if names[0].count(".") == depth]
        yield [{"unnest": [*options.listed("unnest"), *names]} for names in own]
    yield _mappings(source)
    yield long
    yield wide
    if worker := find_worker(source):
        yield [{"worker": worker}]
    elif not (lists or source.inner or any(family.are_tallies() for family in families)):
        task = _row_name(source)
        yield [{"worker": FILE, "task": task}] if task != ROW else []


def _mappings(source: Source) -> Iterator[Change]:
    """An object of labels by worker, or of workers by label."""
    for key in (name for name in source.inner if name.endswith(".key")):
        value = key.removesuffix("key") + "value"
        if value in source.table:
            # A worker is in a row only once.
            once = ROW in source.table and not repeats(source.table[ROW], source.table[key])
            worker, label = (key, value) if once else (value, key)
            yield {"task": _row_name(source), "worker": worker, "label": label}


def _ticks(source: Source) -> Iterator[Change]:
    """A row for each ticked option, where no worker gives a task the same label twice."""
    if source.keys.keys() == {"task", "worker"} and (label := source.find(*USUAL["label"])):
        keys = [source.table[source.joined(*names)] for names in source.keys.values()]
        if repeats(*keys) > FEW_REPEATS > 10 * repeats(*keys, source.table[label]):
            yield {"kind": "multi"}


def _lists(source: Source) -> list[list[str]]:
    """The groups of lists that may hold answers. Below a list, only its own items can."""
    done = set(map(source.find, source.options.listed("unnest")))
    inside = (x for x in source.aliases.values() if x not in source.inner)
    done |= {x.rpartition(".")[0] for x in inside if is_long_text(source.table[x])}  # content
    allowed = set(source.inner or source.table.columns)
    groups = (
        [x for x in names if x in allowed and x not in done and not _no_answers(x)]
        for names in parallel_lists(source)
    )
    return [names for names in groups if names]


def _no_answers(name: str) -> bool:
    return is_summary(name) or is_content(name) or bool(re.search("soft|prob|_dist$", name))


def _finer_tasks(source: Source) -> Iterator[Change]:
    """A platform's task with one more column, which tells a worker's rows apart."""
    if source.keys.keys() == {"task", "worker"}:
        task, worker = (source.table[source.joined(*source.keys[x])] for x in ("task", "worker"))
        sizes = {
            x: distinct(task, cells) for x, cells in source.table.items() if filled(cells).all()
        }
        for name in sorted(sizes, key=sizes.__getitem__):
            if (
                sizes[name] < 0.8 * len(task)
                and repeats(task, worker, source.table[name]) < FEW_REPEATS
            ):
                yield {"task": [*source.keys["task"], name]}


class _Keys:
    """The columns that could be a task and a worker, by how well the answers then agree."""

    def __init__(self, source: Source, families: list[Family]) -> None:
        self.source, table = source, source.table
        self.worker = find_worker(source)
        self.ranks = {x: at for at, x in enumerate(chain(*task_names(source, self.worker)))}
        taken = {*source.objects, ROW, NOBODY, *([] if source.files else [FILE])}
        names = [x for x in table.columns[:200] if x not in taken and not is_summary(x)]
        self.codes = {name: codes(table[name]) for name in names}
        names = [name for name in names if self.codes[name].max() > 0]
        usual = source.chosen(names) or [source.find(*USUAL["label"]) or ""]
        usual = [name for name in usual if name in names and name in (source.inner or names)]
        free = [x for x in names if x in (source.inner or names) and not AN_ID.search(x)]
        free = [x for x in free if not (is_bookkeeping(x) or is_content(x))]
        self.labels = {x: label_codes(table[x]) for x in dict.fromkeys(usual + free[:MOST_LABELS])}
        keys = [x for x in names if self.codes[x].max() < 0.9 * len(table) and x not in usual]
        keys = [x for x in keys if filled(table[x]).mean() > 0.9 and not PERSONAL.search(x)]
        for family in families:  # columns that are all much alike hold answers
            sizes = [distinct(cells) for cells in family.cells.T]
            if len(sizes) > 2 and max(sizes) <= 1.5 * np.median(sizes) + 1:
                keys = [name for name in keys if name not in family.names]
        self.keys = sorted(keys, key=self._preference)[:MOST_KEYS]

    def _preference(self, name: str) -> tuple:
        hinted = name == self.worker or WHO.search(name) or AN_ID.search(name) or name == KEY
        return self.ranks.get(name, len(self.ranks)), not hinted, -self.codes[name].max()

    def long(self) -> Iterator[Change]:
        source, worker = self.source, self.worker
        if worker and (source.options.worker or plain(worker) not in MAYBE_WORKER):
            workers = [worker]
        else:
            workers = [x for x in self.keys if WHO.search(x) or x == worker]
            workers = workers or [x for x in self.keys if x not in self.ranks or AN_ID.search(x)]
            workers = [
                name for name in workers if not is_content(name) and not is_bookkeeping(name)
            ]
        found = [each for name in workers for each in self._with(name)]
        best = max((kappa for kappa, _ in found), default=0)
        found.sort(key=lambda each: -round(each[0], 1))
        yield from [change for kappa, change in found if kappa >= min(best, best / 2)][:6]
        if source.inner and not (worker or found):
            yield {"task": _row_name(source), "worker": NOBODY}
        elif source.inner:
            yield {"task": _row_name(source)}
        elif not (found or worker):
            yield from ({"task": x, "worker": NOBODY} for x in self.keys[:2] if x in self.ranks)

    def _with(self, worker: str) -> Iterator[tuple[float, Change]]:
        table, options = self.source.table, self.source.options
        who = codes(table[worker])
        if len(who) < 2 * distinct(who) or (self.source.inner and worker == KEY == self.worker):
            return
        keys = [name for name in self.keys if name != worker]
        single = [name for name in keys if repeats(who, self.codes[name]) <= FEW_REPEATS]
        pairs = combinations([name for name in keys if name not in single], 2)
        tasks = [[name] for name in single] + [list(pair) for pair in pairs]
        tasks += [[ROW]] if worker in self.source.inner else []
        if given := [self.source.named(name) for name in options.listed("task")]:
            tasks = [given] + [[*given, name] for name in keys if name not in given]
        for names in tasks:
            task = codes(*(table[name] for name in names))
            if repeats(task) < 0.2 or repeats(task, who) > FEW_REPEATS:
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
            yield kappa - 0.1 * (len(names) > 1 and bool(single)), change | {"task": names}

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


def _wide(source: Source, families: list[Family]) -> Iterator[Change]:
    table, rows = source.table, _row_name(source)
    people = any(PERSONAL.search(name) for name in table.columns)
    of_tasks = bool(task_names(source, None)[0]) or any(
        is_content(name) or is_long_text(table[name]) for name in table.columns[:20]
    )
    for whole in families:
        if whole.are_tallies():
            continue
        whole = whole.only([name for name in whole.names if name not in whole.summaries()])
        across, down = whole.agreement(), whole.agreement(across=False)
        choice = _choice(source, whole.names)
        by_task = [] if of_tasks or whole.named else [{"wide": True, "worker": rows} | choice]
        series = whole.series()
        # Series of numbered columns may be workers of several sorts; others are several questions.
        together = not series or all(name[-1].isdigit() for name in whole.names)
        by_worker = [
            {"wide": True, "task": rows} | _choice(source, names)
            for names in [*series[:3], *[whole.names] * together]
            if not (people and not of_tasks and series) and (series or whole.question_like <= 0.5)
        ]
        may_be_one = not series and (not whole.named or whole.may_be_numbered_questions())
        by_one = [{"worker": FILE, "task": rows} | choice] if may_be_one else []
        if whole.question_like >= 1 / 3 and not people:
            yield from by_one + by_worker + by_task
        elif people or down.kappa > across.kappa:
            yield from by_task + by_worker
        else:
            yield from by_worker + by_task + (by_one if whole.may_be_numbered_questions() else [])


def _choice(source: Source, names: list[str]) -> Change:
    """--label for these columns, as a pattern where one fits."""
    columns = source.table.columns.tolist()
    start, end = _shared_start(names), _shared_start([name[::-1] for name in names])[::-1]
    for pattern in (f"{start}*", f"*{end}"):
        if len(names) > 3 and len(pattern) > 1 and choose(columns, [pattern], "label") == names:
            return {"label": pattern}
    return {"label": names} if len(names) <= MOST_NAMED else {}


def _shared_start(names: list[str]) -> str:
    letters = takewhile(lambda each: len(set(each)) == 1, zip(*names, strict=False))
    return "".join(each[0] for each in letters)


def _row_name(source: Source) -> str | list[str]:
    """The columns that tell the file's rows apart, if any that are named like ids do."""
    table = source.table
    rows = distinct(table[ROW]) if source.inner else len(table)
    usual, others = task_names(source, None)
    ids = [x for x in [*usual, *others, KEY, find_worker(source)] if x and x in table]
    ids = [name for name in ids if name not in source.inner][:MOST_KEYS]
    first = table.columns[0]
    ids += [first] if distinct(table[first]) > 12 and table[first].dtype.kind != "f" else []
    for names in [*combinations(ids, 1), *combinations(ids, 2)]:
        if distinct(*(table[name] for name in names)) == rows:
            return list(names)
    return ROW
