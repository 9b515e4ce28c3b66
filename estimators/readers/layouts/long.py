"""A row for each worker and task."""

import pandas as pd

from crowdtell.schema import COLUMNS, behavior_columns
from crowdtell.schema.columns import KNOWN
from crowdtell.schema.strings import is_str

from ...phrases import count, quote, some
from ...preparation.values.kinds import KINDS
from ...preparation.values.moments import seconds_between
from ...preparation.values.numbers import read_numbers
from ..formats.cells import text_column
from ..names import TASK_AT_A_PINCH, USUAL, plain
from ..source import Source
from .checkboxes import gather_checkboxes
from .content import keep_content
from .fields import answer_columns, possible_answers, stack, varies

TOO_MANY_TO_AGREE = 50  # second answers, for real workers never to differ
LOOKED_AT = 100_000
MILLISECONDS = ("ms", "milliseconds")
TASK_TRAITS = ("class", "category", "tags", "value")  # as likely to describe a task as to answer it


def find_task(source: Source, besides: str | None) -> str | None:
    if source.options.task:
        return source.column("task")
    table = source.table
    taken = {besides, source.column("question"), *source.options.labels}
    usual, others = (
        [name for each in names if (name := source.find(each)) and name not in taken]
        for names in (USUAL["task"], TASK_AT_A_PINCH)
    )
    if not besides or len(usual + others) < 2:
        return next(iter(usual + others), None)
    # A column with no repeats more likely numbers the rows.
    repeating = [name for name in usual + others if not table[name].is_unique]
    task = (usual or repeating or others)[0]
    # `task` may name the kind of work, with its items in another column.
    items = [name for name in repeating if not plain(name).startswith(("trial", "question"))]
    keys = [besides, *filter(None, [source.column("question", *USUAL["question"])])]
    if usual and set(items) - {task} and table.duplicated([task, *keys]).mean() >= 0.5:
        return next((name for name in items if not table.duplicated([name, *keys]).any()), task)
    return task


def read_long(source: Source, task: str, worker: str) -> pd.DataFrame:
    columns = {"task": task, "worker": worker} | _context(source, task)
    _fill_down(source, task, worker)
    table = source.table
    rows = pd.DataFrame({role: table[name] for role, name in columns.items()}, copy=False)
    used = set(columns.values())
    if "seconds" in columns:
        rows["seconds"] = _in_seconds(source, columns["seconds"])
    elif "submitted_at" in columns and (start := source.find(*USUAL["started_at"])):
        rows["seconds"] = seconds_between(table[start], rows["submitted_at"])
        used.add(start)
    fields, taken = _fields(source, [name for name in table.columns if name not in used], rows)
    if len(fields.columns) == 1:
        columns["label"] = taken[0]
    source.integers = frozenset(role for role, name in columns.items() if name in source.integers)
    renamed = [f"{role} from {quote(name)}" for role, name in columns.items() if role != name]
    if len(fields.columns) > 1:
        renamed.append(f"the questions {some(fields.columns)}")
    source.layout = ", ".join(["a table with a row for each answer", *renamed])
    used.update(keep_content(source, task, taken))
    _note_unused(source, [name for name in table.columns if name not in used and name not in taken])
    if len(fields.columns) == 1:
        _note_unanimity(source, taken[0], fields.iloc[:, 0], rows["task"])
        return rows.assign(label=fields.iloc[:, 0])
    if KNOWN not in rows:
        return stack(rows, fields)
    known = rows.pop(KNOWN)
    return stack(rows, fields, known.to_frame(_question_of(source, known, fields)))


def _fill_down(source: Source, task: str, worker: str) -> None:
    """People name a task only in the first of its rows."""
    tasks = source.table[task]
    blank = (tasks == "") & (source.table[worker] != "")
    if blank.mean() >= 0.4 and tasks.iloc[0] and tasks[tasks != ""].is_unique:
        source.table[task] = tasks.mask(blank).ffill()
        source.notes.append(
            f"Took {count(blank.sum(), 'row')} with no task to be of the task above."
        )


def _question_of(source: Source, known: pd.Series, fields: pd.DataFrame) -> str:
    """One column of gold is for the question whose answers are most often the same."""
    gold = known.str.strip().str.casefold().where(known != "")
    hits = fields.apply(lambda cells: (cells.str.strip().str.casefold() == gold).sum())
    source.notes.append(f"Took the gold to be for the question {quote(hits.idxmax())}.")
    return str(hits.idxmax())


def _note_unanimity(source: Source, name: str, labels: pd.Series, tasks: pd.Series) -> None:
    labels, tasks = labels[:LOOKED_AT], tasks[:LOOKED_AT]
    if tasks.duplicated().sum() >= TOO_MANY_TO_AGREE and not varies(labels, tasks):
        source.notes.append(
            f"No two answers to a task differ in {quote(name)}: if that column describes the task, "
            "name the workers' answers with --label."
        )


def _context(source: Source, task: str) -> dict[str, str]:
    """The column for each role besides task, worker and label."""
    table = source.table
    found = {name: source.find(name) for name in (*COLUMNS[3:], KNOWN)}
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
    if (kind := found["kind"]) and not table[kind].isin(KINDS).all():
        table[kind] = table[kind].str.strip().str.lower()
        found["kind"] = kind if table[kind].isin([*KINDS, ""]).all() else None
    question = found["question"]
    if question and not source.options.question and _restates(table[question], table[task]):
        found["question"] = None
    taken = {task, *source.options.labels}
    return {role: name for role, name in found.items() if name and name not in taken}


def _are_dates(cells: pd.Series) -> bool:
    return bool(cells.head(100).str.contains(r"\d[-/.]\d+[-/.]\d|^\d{10}").mean() > 0.5)


def _restates(questions: pd.Series, tasks: pd.Series) -> bool:
    """Whether `question` is each task's own wording, and not one of several things it asks."""
    distinct = questions.nunique()
    return distinct > 3 and distinct > tasks.nunique() / 2 and not varies(questions, tasks)


def _in_seconds(source: Source, name: str) -> pd.Series:
    cells = source.table[name]
    if plain(name) == "rt" or (plain(name).endswith(MILLISECONDS)):
        numbers = read_numbers(cells)
        if plain(name) != "rt" or numbers.median() > 100:
            source.notes.append(f"Took {quote(name)} to be in milliseconds.")
            return numbers / 1000
    return cells


def _fields(source: Source, free: list[str], rows: pd.DataFrame) -> tuple[pd.DataFrame, list[str]]:
    """The answers, a column for each question, and the file's columns that they came from."""
    table = source.table
    if chosen := source.chosen(list(table.columns)):
        cells = {
            name: text_column(table[name], table.index) if not is_str(table[name]) else table[name]
            for name in chosen
        }
        return gather_checkboxes(pd.DataFrame(cells)), chosen
    if label := _label_column(source, free, rows):
        return table[[label]], [label]
    names = possible_answers(table, free, rows["worker"])
    fields = gather_checkboxes(table[names])
    gathered = [name for name in fields if name not in names]
    asked = answer_columns(
        fields.drop(columns=gathered), rows["task"], rows["worker"], not gathered
    )
    if not (gathered or asked):
        raise source.lacks("no label column", "name it with --label")
    return fields[gathered + asked], asked + [name for name in names if name not in fields]


def _label_column(source: Source, free: list[str], rows: pd.DataFrame) -> str | None:
    """The column with a usual name, unless it belongs to the task and another holds the answers."""
    table, tasks = source.table, rows["task"]
    named = [name for usual in USUAL["label"] if (name := source.find(usual)) in free]
    if not named:
        return None
    label, *rest = named
    trait = plain(label) in TASK_TRAITS
    if not (rest or trait) or varies(table[label], tasks):
        return label
    if trait:
        others = possible_answers(table, free, rows["worker"])
        return None if answer_columns(table[others], tasks, rows["worker"], False) else label
    suspect = tasks.duplicated().sum() >= TOO_MANY_TO_AGREE
    for name in rest:  # a data set's own `label`, beside each worker's `response`
        alike = table[name].isin(table[label].unique()).mean() > 0.5
        if (suspect or alike) and varies(table[name], tasks):
            return name
    return label


def _note_unused(source: Source, names: list[str]) -> None:
    names = [name for name in names if name not in behavior_columns(names)]
    if names:
        source.notes.append(f"Columns not used: {some(names, 8)}. --label chooses the answers.")
    for name in names:
        if plain(name) in USUAL["gold"]:
            source.notes.append(
                f"If {quote(name)} holds known labels, pass --gold-column {name!r}."
            )
