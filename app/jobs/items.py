"""A file of items: a task id, text or an image, and perhaps the known answer."""

import re
from collections import Counter
from collections.abc import Callable
from pathlib import Path

import pandas as pd
from msgspec import Struct

from crowdtell.collector.hosted.job import Job
from crowdtell.collector.hosted.setup import IMAGE_TYPES, Item
from crowdtell.estimators.phrases import count, quote, some
from crowdtell.estimators.readers import read_table
from crowdtell.estimators.readers.names import USUAL, find
from crowdtell.schema import InputError
from crowdtell.schema.cells import read_cell
from crowdtell.schema.events import MAX_ID_LENGTH, Label
from crowdtell.schema.kinds import Question, UnknownLabels

MAX_ITEMS = 1_000_000
MAX_TEXT_LENGTH = 100_000
MAX_IMAGE_BYTES = 10 * 2**20
TEXT_NAMES = ("text", "content", "sentence", "tweet", "review", "body", "message", "description")
IMAGE_NAMES = ("image", "image url", "image path", "image file", "img", "picture", "photo")


class Layout(Struct, frozen=True):
    """What a requester may say of their file. Columns that they leave out are found by name."""

    task_column: str | None = None
    text_column: str | None = None
    image_column: str | None = None
    gold_column: str | None = None
    sheet: str | None = None
    encoding: str | None = None


LAYOUT = Layout.__struct_fields__


def read_items(
    path: Path, job: Job, layout: Layout, tell: Callable[[str], object], practice: bool = False
) -> tuple[list[Item], dict[str, str]]:
    """The items, and the column that each role was taken from."""
    table = read_table(path, layout.encoding, layout.sheet).fillna("")
    if not 0 < len(table) <= MAX_ITEMS:
        raise InputError(f"{path} has {len(table):,} items; a job takes 1 to {MAX_ITEMS:,}.")
    columns = _columns(path, table, job, layout, practice)
    items = []
    for number, cells in enumerate(table[list(columns.values())].itertuples(index=False), 1):
        row = {"task": f"{'practice-' * practice}{number}"}
        row |= {role: read_cell(str(x)).strip() for role, x in zip(columns, cells, strict=True)}
        try:
            items.append(_item(row, job, path.parent, practice))
        except InputError as error:
            raise InputError(f"{path}, item {number} ({quote(row['task'])}): {error}.") from error

    used = ["task from the row's number"] * ("task" not in columns)
    used += [f"{role} from {quote(name)}" for role, name in columns.items()]
    tell(f"Read {count(len(items), 'item')} in {path.name}: {', '.join(used)}.")
    for note in table.attrs["notes"]:
        tell(note)
    if unused := [name for name in table.columns if name not in columns.values()]:
        tell(f"Columns not used: {some(unused, 8)}. --gold-column and the like name others.")
    return items, columns


def require_distinct(items: list[Item]) -> None:
    if repeated := [task for task, n in Counter(item.task for item in items).items() if n > 1]:
        raise InputError(
            f"Each item needs a task id of its own, but these repeat: {some(repeated)}."
        )


def _columns(
    path: Path, table: pd.DataFrame, job: Job, layout: Layout, practice: bool
) -> dict[str, str]:
    """The file's column for each role that it has."""
    named = {role: getattr(layout, f"{role}_column") for role in ("task", "text", "image", "gold")}
    columns = {role: find(table.columns, [name]) for role, name in named.items() if name}
    if absent := [named[role] for role in columns if not columns[role]]:
        raise InputError(f"{path} has no column {some(absent)}. It has {some(table.columns, 12)}.")

    def ending(word: str) -> list[str]:
        return [name for name in table.columns if re.search(rf"(?i)[\W_]{word}$", name)]

    ids = (find(table.columns, [name]) for name in (*USUAL["task"], "id", *ending("id")))
    usual = {
        "text": [*TEXT_NAMES, *ending("text")],
        "image": [*IMAGE_NAMES, *ending("image")],
        "task": ["task", *(name for name in ids if name and table[name].is_unique)],
        "gold": ["gold", "gold label", "gold answer"],
        **{name: [name] for name in _gold_columns(job).values() if name != "gold"},
        **({"explanation": ["explanation"]} if practice else {}),
    }
    for role, names in usual.items():
        free = [name for name in table.columns if name not in columns.values()]
        if job.columns:  # another guess at a file that has grown could show or buy the wrong thing
            earlier = [job.columns[role]] if role in job.columns else []
            names = [*earlier, *(["task"] if role == "task" else names)]
        columns[role] = columns.get(role) or find(free, names)
    if not (columns["text"] or columns["image"]):
        raise InputError(
            f"{path} has no column `text` or `image`, only {some(table.columns, 12)}. "
            "Name yours with --text-column or --image-column."
        )
    return {role: name for role in ("task", *usual) if (name := columns[role])}


def _gold_columns(job: Job) -> dict[str, str]:
    """By question."""
    one = len(job.questions) == 1
    return {q.name: "gold" if one else f"gold_{q.name.casefold()}" for q in job.questions}


def _item(row: dict[str, str], job: Job, folder: Path, practice: bool) -> Item:
    task, text, image = row["task"], row.get("text", ""), row.get("image", "")
    if not (0 < len(task) <= MAX_ID_LENGTH and task.isprintable()):
        raise InputError(f"a task id takes 1 to {MAX_ID_LENGTH} printable characters")
    if not text and not image:
        raise InputError("it has neither text nor an image")
    if len(text) > MAX_TEXT_LENGTH:
        raise InputError(f"its text is over the limit of {MAX_TEXT_LENGTH:,} characters")
    if any("\0" in cell for cell in row.values()):
        raise InputError("it holds a NUL character")

    columns = _gold_columns(job)
    cells = {name: row.get(column, "") for name, column in columns.items()}
    blank = [columns[name] for name, cell in cells.items() if not cell]
    if blank and (practice or len(blank) < len(cells) or row.get("gold")):
        raise InputError(f"its answer is missing from the column {some(blank)}")
    gold = {} if blank else {q.name: _gold(q, cells[q.name]) for q in job.questions}
    role = "practice" if practice else "gold" if gold else "task"
    return Item(task, text, image and _image(image, folder), role, gold, row.get("explanation", ""))


def _gold(question: Question, cell: str) -> Label:
    try:
        return question.parse_gold(cell)
    except UnknownLabels as error:
        known = some(question.scale or question.options)
        raise InputError(
            f"its gold {some(error.labels)} is not among the labels {known}"
        ) from error


def _image(cell: str, folder: Path) -> str | Path:
    if cell.lower().startswith(("https://", "http://", "data:image/")):
        return cell
    path = folder / cell.replace("\\", "/")
    if path.suffix.lower() not in IMAGE_TYPES:
        raise InputError(f"{quote(cell)} is no web address, nor a file of {', '.join(IMAGE_TYPES)}")
    if not path.is_file():
        raise InputError(f"there is no image at {path}")
    if path.stat().st_size > MAX_IMAGE_BYTES:
        raise InputError(f"{path} is over the limit of {MAX_IMAGE_BYTES // 2**20} MB")
    return path
