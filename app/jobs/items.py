"""A file of items: a task id, its content or a pair of contents, and perhaps the known answer."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import pandas as pd
from msgspec import Struct

from crowdtell.collector.hosted.job import MAX_ITEMS, Job
from crowdtell.collector.hosted.setup import Item
from crowdtell.estimators.phrases import count, quote, some
from crowdtell.estimators.readers import read_table
from crowdtell.estimators.readers.names import USUAL, find
from crowdtell.schema import InputError
from crowdtell.schema.cells import read_cell
from crowdtell.schema.columns import SIDES
from crowdtell.schema.events import Label
from crowdtell.schema.kinds import Question, UnknownLabels

from .content import CONTENT, read_content
from .machines import with_machines
from .pairs import (
    PAIR_ROLES,
    PROMPT_NAMES,
    as_name,
    check_name,
    name_sides,
    pair_columns,
    read_sides,
)

TEXT_NAMES = ("text", "content", "sentence", "tweet", "review", "body", "message", "description")
IMAGE_NAMES = ("image", "image url", "image path", "image file", "img", "picture", "photo")
AUDIO_NAMES = ("audio", "audio url", "audio path", "audio file", "recording", "clip", "sound")


class Layout(Struct, frozen=True):
    """What a requester may say of their file. Columns that they leave out are found by name."""

    task_column: str | None = None
    text_column: str | None = None
    image_column: str | None = None
    audio_column: str | None = None
    left_column: str | None = None
    right_column: str | None = None
    gold_column: str | None = None
    sheet: str | None = None
    encoding: str | None = None


LAYOUT = Layout.__struct_fields__
NAMED = [name.removesuffix("_column") for name in LAYOUT if name.endswith("_column")]


def read_items(
    path: Path, job: Job, layout: Layout, tell: Callable[[str], object], practice: bool = False
) -> tuple[list[Item], dict[str, str]]:
    """The items, and the column that each role was taken from."""
    table = read_table(path, layout.encoding, layout.sheet).fillna("")
    if not 0 < len(table) <= MAX_ITEMS:
        raise InputError(f"{path} has {len(table):,} items; a job takes 1 to {MAX_ITEMS:,}.")
    columns = _columns(path, table, job, layout, practice)
    rows = [
        {role: read_cell(str(x)).strip() for role, x in zip(columns, cells, strict=True)}
        for cells in table[list(columns.values())].itertuples(index=False)
    ]
    paired = not columns.keys().isdisjoint(PAIR_ROLES)
    listed = job.compares and not paired
    naming = name_sides(rows, columns, job.columns.get("naming")) if paired else None
    items = []
    for number, row in enumerate(rows, 1):
        if listed and "task" not in row:  # a ranking of rows' numbers would say little
            row["task"] = as_name(" | ".join(filter(None, map(row.get, CONTENT)))) or str(number)
        row.setdefault("task", f"practice-{number}" if practice else str(number))
        try:
            read = _listed(row, path.parent) if listed else _item(row, job, path.parent, practice)
            items.append(read)
        except InputError as error:
            raise InputError(f"{path}, item {number} ({quote(row['task'])}): {error}.") from error

    used = [f"{role} from {quote(name)}" for role, name in columns.items()]
    if "task" not in columns:
        used.insert(0, "task from its content" if listed else "task from the row's number")
    tell(f"Read {count(len(items), 'item')} in {path.name}: {', '.join(used)}.")
    if naming:
        names = dict.fromkeys(side.task for item in items for side in item.sides)
        tell(f"The pairs compare {some(names)}, named by their {naming}.")
    for note in table.attrs["notes"]:
        tell(note)
    spare = table.drop(columns=list(columns.values()))
    items, machines = (items, []) if practice or listed else with_machines(items, spare, job, tell)
    if unused := [name for name in spare.columns if name not in machines]:
        tell(f"Columns not used: {some(unused, 8)}. --gold-column and the like name others.")
    return items, columns | ({"naming": naming} if naming else {})


def require_distinct(items: list[Item]) -> None:
    if repeated := [task for task, n in Counter(item.task for item in items).items() if n > 1]:
        raise InputError(
            f"Each item needs a task id of its own, but these repeat: {some(repeated)}."
        )


def _columns(
    path: Path, table: pd.DataFrame, job: Job, layout: Layout, practice: bool
) -> dict[str, str]:
    """The file's column for each role that it has."""
    named = {role: getattr(layout, f"{role}_column") for role in NAMED}
    columns = {role: find(table.columns, [name]) for role, name in named.items() if name}
    if absent := [named[role] for role in columns if not columns[role]]:
        raise InputError(f"{path} has no column {some(absent)}. It has {some(table.columns, 12)}.")

    pair = _pair(path, table, job, [columns.pop(side, None) for side in SIDES], practice)
    listed = job.compares and not pair
    if listed and "gold" in columns:
        raise InputError("A list of items to pair up has no gold. A file of given pairs may.")
    columns |= pair

    def ending(word: str) -> list[str]:
        return [name for name in table.columns if re.search(rf"(?i)[\W_]{word}$", name)]

    id_names = (*USUAL["task"], "id", *ending("id"), *(["name"] if listed else []))
    ids = (find(table.columns, [name]) for name in id_names)
    usual = {
        "text": [*(PROMPT_NAMES if pair else ()), *TEXT_NAMES, *ending("text")],
        "image": [*IMAGE_NAMES, *ending("image")],
        "audio": [*AUDIO_NAMES, *ending("audio")],
        "task": ["task", *(name for name in ids if name and table[name].is_unique)],
        "gold": ["gold", "gold label", "gold answer"],
        **{name: [name] for name in _gold_columns(job).values() if name != "gold"},
        **({"explanation": ["explanation"]} if practice else {}),
    }
    if listed:
        usual = {role: usual[role] for role in (*CONTENT, "task")}
    for role, names in usual.items():
        free = [name for name in table.columns if name not in columns.values()]
        if job.columns:  # another guess at a file that has grown could show or buy the wrong thing
            earlier = [job.columns[role]] if role in job.columns else []
            names = [*earlier, *(["task"] if role == "task" else names)]
        columns[role] = columns.get(role) or find(free, names)
    if not (pair or any(columns[role] for role in CONTENT)):
        hint = " For given pairs, use --left-column and --right-column." if listed else ""
        raise InputError(
            f"{path} has no column `text`, `image` or `audio`, only {some(table.columns, 12)}. "
            f"Name yours with --text-column, --image-column or --audio-column.{hint}"
        )
    return {role: name for role in ("task", *usual, *pair) if (name := columns[role])}


def _pair(
    path: Path, table: pd.DataFrame, job: Job, named: list[str | None], practice: bool
) -> dict[str, str]:
    """The columns of the two sides, if the file holds given pairs."""
    if any(named) and not (all(named) and job.compares and named[0] != named[1]):
        raise InputError("--left-column and --right-column name two columns, for --kind pair.")
    if not job.compares:
        return {}
    earlier = {role: name for role, name in job.columns.items() if role in PAIR_ROLES}
    if earlier and not any(named) and set(earlier.values()) <= set(table.columns):
        return earlier
    pair = pair_columns(table, named)
    if (practice or earlier) and not pair:
        raise InputError(f"{path} must hold pairs, in columns such as `text_a` and `text_b`.")
    if pair and job.listed and not practice:
        raise InputError(f"{path} holds pairs, and the job pairs up a list of single items.")
    return pair


def _gold_columns(job: Job) -> dict[str, str]:
    """By question."""
    one = len(job.questions) == 1
    return {q.name: "gold" if one else f"gold_{q.name.casefold()}" for q in job.questions}


def _listed(row: dict[str, str], folder: Path) -> Item:
    check_name(row["task"])
    return replace(read_content(row["task"], row, folder), role="listed")


def _item(row: dict[str, str], job: Job, folder: Path, practice: bool) -> Item:
    sides = read_sides(row, folder) if job.compares else ()
    item = read_content(row["task"], row, folder, may_be_empty=job.compares)

    columns = _gold_columns(job)
    cells = {name: row.get(column, "") for name, column in columns.items()}
    questions = [question.between([side.task for side in sides]) for question in job.questions]
    if practice or any(cells.values()) or row.get("gold"):
        needed = [q for q in questions if q.needs_gold or not any(cells.values())]
        if blank := [columns[q.name] for q in needed if not cells[q.name]]:
            raise InputError(f"its answer is missing from the column {some(blank)}")
    gold = {q.name: _gold(q, cells[q.name]) for q in questions if cells[q.name]}
    role = "practice" if practice else "gold" if gold else "task"
    return replace(item, role=role, gold=gold, explanation=row.get("explanation", ""), sides=sides)


def _gold(question: Question, cell: str) -> Label:
    try:
        return question.parse_gold(cell)
    except UnknownLabels as error:
        known = some(question.scale or question.options)
        raise InputError(
            f"its gold {some(error.labels)} is not among the labels {known}"
        ) from error
