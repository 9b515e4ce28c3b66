"""A row for each worker and task."""

import re

import pandas as pd

from crowdtell.schema import COLUMNS, REQUIRED, behavior_columns
from crowdtell.schema.columns import KNOWN, SIDES

from ...phrases import count, quote, some
from ...preparation.kinds import NAMES as KIND_NAMES
from ...preparation.values.moments import seconds_between
from ...preparation.values.numbers import read_numbers
from ..cells import concatenated, filled, text
from ..columns import count_distinct, is_long_text, key_codes, repeat_rate, varies
from ..names import AN_ID, USUAL, plain
from ..options import FILE, NOBODY, ROW
from ..source import Source, Unclear
from .content import is_content, keep_content
from .fields import stack
from .keys import FEW_REPEATS, keep_ids
from .labels import find_labels
from .machine_columns import machine_rows, per_task

MILLISECONDS = ("ms", "milliseconds")
SYSTEM = re.compile("(system|model|method|engine|codec|vocoder)(id|name)?")


def read_long(source: Source, task: str | None, worker: str) -> pd.DataFrame:
    """Only a table of comparisons may have no `task`."""
    key = task or source.named(ROW)
    columns = {"task": key, "worker": worker} | _context(source, key, worker)
    source.keys = {role: source.options.listed(role) or [columns[role]] for role in REQUIRED[:2]}
    _fill_down(source, key, worker)
    table = source.table
    rows = pd.DataFrame({role: table[name] for role, name in columns.items()}, copy=False)
    used = {*columns.values(), *source.reserved_columns(), *source.objects}
    if "seconds" in columns:
        rows["seconds"] = _in_seconds(source, columns["seconds"])
    elif "submitted_at" in columns and (start := source.find(*USUAL["started_at"])):
        rows["seconds"] = seconds_between(table[start], rows["submitted_at"])
        used.add(start)
    free = [name for name in table.columns if name not in used]
    fields, taken, by_machines = _labels_and_machines(source, free, rows)
    used.update(by_machines)
    if len(fields.columns) == 1 and len(taken) == 1:
        columns["label"] = taken[0]
    renamed = [f"{role} from {quote(name)}" for role, name in columns.items() if role != name]
    if "label" not in columns:
        renamed.append(f"answers from {some(taken)}")
    source.layout = ", ".join(["a table with a row for each answer", *renamed])
    unused = [name for name in table.columns if name not in used and name not in taken]
    _check_tasks(source, key, rows, unused)
    guessed = taken if len(taken) > 1 and not source.options.listed("label") else []
    _check_systems(source, key, rows, unused + guessed)
    shown = keep_content(source, key, taken)
    source.unused = unused = [name for name in unused if name not in shown]
    source.own_format = all(columns.get(role) == role for role in REQUIRED) and not unused
    ids = keep_ids(source, key, unused) if task else []
    _note_unused(source, [name for name in unused if name not in ids])
    if not task:
        del source.keys["task"]
    answers = _answers(source, rows, fields)
    return concatenated([answers, *by_machines.values()]) if by_machines else answers


def _labels_and_machines(
    source: Source, free: list[str], rows: pd.DataFrame
) -> tuple[pd.DataFrame, list[str], dict[str, pd.DataFrame]]:
    """As `find_labels`, and the answers in each column that is a machine's."""
    items = rows[[name for name in ("task", "question", "kind", *SIDES) if name in rows]]
    machines = {name: own for name, own in per_task(source, items).items() if name in free}
    if machines and len(machines) < len(free):
        fields, taken = find_labels(source, [x for x in free if x not in machines], rows)
        machines = {name: own for name, own in machines.items() if name not in taken}
        if found := machine_rows(source, machines, items, fields):
            if KNOWN in rows and len(fields.columns) == 1:  # also where no person answered
                found = {name: own.join(rows[KNOWN]) for name, own in found.items()}
            return fields, taken, found
    return *find_labels(source, free, rows), {}


def _answers(source: Source, rows: pd.DataFrame, fields: pd.DataFrame) -> pd.DataFrame:
    if len(fields.columns) == 1:
        rows["label"] = fields.iloc[:, 0]
        return rows
    if KNOWN not in rows:
        return stack(rows, fields)
    known = text(rows.pop(KNOWN))
    return stack(rows, fields, known.to_frame(_question_of(source, known, fields)))


def _fill_down(source: Source, task: str, worker: str) -> None:
    """People name a task only in the first of its rows."""
    tasks = source.table[task]
    if filled(tasks.head(1000)).all():
        return
    named = filled(tasks)
    blank = ~named & filled(source.table[worker])
    if blank.sum() > 1 and blank.mean() >= 0.4 and named.iloc[0] and tasks[named].is_unique:
        source.table[task] = tasks.mask(blank).ffill()
        source.notes.append(
            f"Took {count(int(blank.sum()), 'row')} with no task to be of the task above."
        )


def _check_tasks(source: Source, task: str, rows: pd.DataFrame, others: list[str]) -> None:
    """Whether another column shows that the ids tell too many tasks apart, or too few."""
    table = source.table
    shown = [name for name in others if is_content(name) or is_long_text(table[name])]
    ids = [name for name in others if AN_ID.search(name)]
    if not (shown or ids) or len(rows) < 6 or set(SIDES) <= set(rows):
        return
    item = key_codes(*(rows[name] for name in ("task", "question") if name in rows))
    items, by_file = count_distinct(item), source.keys["worker"] == [FILE]
    for name in shown + ids if items == len(rows) else ():
        cells = table[name]
        if (
            repeat_rate(cells) >= 0.3
            and count_distinct(cells) > 2
            and repeat_rate(cells, rows["worker"]) < 0.05
        ):
            source.doubt(f"{quote(task)} numbers the rows, while {quote(name)} repeats", "task")
            return
    for name in shown + [name for name in ids if is_content(AN_ID.sub("", name))]:
        cells = table[name]
        recurs = repeat_rate(cells) >= 0.3 and repeat_rate(cells, rows["worker"]) < FEW_REPEATS
        many = count_distinct(cells) > max(3, items / 2)
        plausible = many and (recurs or (by_file and is_content(name)))
        if plausible and count_distinct(item, cells) >= 1.3 * items:
            source.doubt(f"rows with the same {quote(task)} differ in {quote(name)}", "task")
            return


def _check_systems(source: Source, task: str, rows: pd.DataFrame, others: list[str]) -> None:
    """Where systems are compared, one prompt or sentence has an output from each."""
    if source.options.listed("task") or set(SIDES) <= set(rows):
        return
    for name in others:
        cells = source.table[name]
        if not (SYSTEM.fullmatch(plain(name)) and filled(cells).all()):
            continue
        names_workers = count_distinct(cells, rows["worker"]) == count_distinct(cells)
        if varies(cells, rows["task"]) and not names_workers:
            raise Unclear(
                f"rows with the same {quote(task)} differ in {quote(name)}, and so may judge "
                "different things; --task chooses the columns",
                changes=[{"task": [task, name]}, {"task": task}],
            )


def _question_of(source: Source, known: pd.Series, fields: pd.DataFrame) -> str:
    """One column of gold is for the question whose answers are most often the same."""
    gold = known.str.strip().str.casefold().where(known != "")
    hits = fields.apply(lambda cells: (text(cells).str.strip().str.casefold() == gold).sum())
    source.notes.append(f"Took the gold to be for the question {quote(hits.idxmax())}.")
    return str(hits.idxmax())


def _context(source: Source, task: str, worker: str) -> dict[str, str]:
    """The column for each role besides task, worker and label."""
    table = source.table
    found = {name: source.find(name) for name in (*COLUMNS[3:], KNOWN, "machine", "suggested")}
    found |= {
        name: source.find(name) if source.has(*SIDES) else None for name in (*SIDES, "prompt")
    }
    for name in table.columns:
        if name.lower().startswith("behavior_"):
            found["behavior_" + name[len("behavior_") :]] = name
    found["question"] = source.column("question", *USUAL["question"])
    found["seconds"] = source.column("seconds", *USUAL["seconds"])
    found["submitted_at"] = source.find(*USUAL["submitted_at"])
    found["variant"] = source.find(*USUAL["variant"])
    found[KNOWN] = source.column("gold_column", KNOWN)
    if (time := found["seconds"]) and plain(time) == "time" and _are_dates(table[time]):
        found["seconds"], found["submitted_at"] = None, found["submitted_at"] or time
    if kind := found["kind"]:
        cells = text(table[kind])
        given = set(cells.unique() if (cells != cells.iloc[0]).any() else cells[:1])
        if not given <= set(KIND_NAMES):
            table[kind] = cells.str.strip().str.lower()
            found["kind"] = (
                kind if {x.strip().lower() for x in given} <= {*KIND_NAMES, ""} else None
            )
    question = found["question"]
    if question and not source.options.question and _restates(table[question], table[task]):
        found["question"] = None
    options = source.options
    taken = {task, worker, *map(source.find, options.listed("label") + options.listed("task"))}
    return {role: name for role, name in found.items() if name and name not in taken}


def _are_dates(cells: pd.Series) -> bool:
    return bool(text(cells.head(100)).str.contains(r"\d[-/.]\d+[-/.]\d|^\d{10}").mean() > 0.5)


def _restates(questions: pd.Series, tasks: pd.Series) -> bool:
    """Whether `question` is each task's own wording, and not one of several things it asks."""
    if not (questions != questions.iloc[0]).any():
        return False
    wordings = count_distinct(questions)
    return wordings > 3 and wordings > count_distinct(tasks) / 2 and not varies(questions, tasks)


def _in_seconds(source: Source, name: str) -> pd.Series:
    cells = source.table[name]
    if plain(name) == "rt" or (plain(name).endswith(MILLISECONDS)):
        numbers = read_numbers(cells)
        if plain(name) != "rt" or numbers.median() > 100:
            source.notes.append(f"Took {quote(name)} to be in milliseconds.")
            return numbers / 1000
    return cells


def _note_unused(source: Source, names: list[str]) -> None:
    names = [name for name in names if name not in (*behavior_columns(names), NOBODY)]
    if names:
        source.notes.append(f"Columns not used: {some(names, 8)}. --label chooses the answers.")
    for name in names:
        if plain(name) in USUAL["gold"]:
            source.notes.append(
                f"If {quote(name)} holds known labels, pass --gold-column {name!r}."
            )
