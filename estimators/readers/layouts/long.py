"""A row for each worker and task."""

import pandas as pd

from crowdtell.schema import COLUMNS, REQUIRED, behavior_columns
from crowdtell.schema.columns import KNOWN, SIDES

from ...phrases import count, quote, some
from ...preparation.kinds import NAMES as KIND_NAMES
from ...preparation.values.moments import seconds_between
from ...preparation.values.numbers import read_numbers
from ..cells import filled, text
from ..columns import count_distinct, is_long_text, key_codes, repeat_rate, varies
from ..names import AN_ID, USUAL, plain
from ..options import FILE, NOBODY, ROW
from ..source import Source
from .content import is_content, keep_content
from .fields import stack
from .keys import FEW_REPEATS
from .labels import find_labels

MILLISECONDS = ("ms", "milliseconds")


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
    fields, taken = find_labels(source, [name for name in table.columns if name not in used], rows)
    if len(fields.columns) == 1 and len(taken) == 1:
        columns["label"] = taken[0]
    renamed = [f"{role} from {quote(name)}" for role, name in columns.items() if role != name]
    if "label" not in columns:
        renamed.append(f"answers from {some(taken)}")
    source.layout = ", ".join(["a table with a row for each answer", *renamed])
    unused = [name for name in table.columns if name not in used and name not in taken]
    _check_tasks(source, key, rows, unused)
    shown = keep_content(source, key, taken)
    source.unused = unused = [name for name in unused if name not in shown]
    source.own_format = all(columns.get(role) == role for role in REQUIRED) and not unused
    _note_unused(source, unused)
    if not task:
        del source.keys["task"]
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
