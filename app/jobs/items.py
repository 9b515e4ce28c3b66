"""A file of items: a task id, text or an image, and perhaps the known answer."""

from pathlib import Path

from crowdtell.collector.hosted.job import Job, Question
from crowdtell.collector.hosted.setup import IMAGE_TYPES, Item
from crowdtell.estimators.phrases import quote, some
from crowdtell.estimators.readers import read_table
from crowdtell.schema import InputError
from crowdtell.schema.cells import read_cell, split_labels
from crowdtell.schema.events import MAX_ID_LENGTH, Label

MAX_ITEMS = 1_000_000
MAX_TEXT_LENGTH = 100_000
MAX_IMAGE_BYTES = 10 * 2**20


def read_items(path: Path, job: Job, encoding: str | None, practice: bool = False) -> list[Item]:
    table = read_table(path, encoding).fillna("")
    table.columns = names = [
        str(name).strip().casefold().replace(" ", "_") for name in table.columns
    ]
    if "task" not in table or not {"text", "image"} & {*table}:
        raise InputError(
            f"{path} needs a column `task`, and `text` or `image`. It has {some(table.columns)}."
        )
    if not 0 < len(table) <= MAX_ITEMS:
        raise InputError(f"{path} has {len(table):,} items; a job takes 1 to {MAX_ITEMS:,}.")
    items = []
    for number, cells in enumerate(table.itertuples(index=False, name=None), 1):
        row = {name: read_cell(str(cell)).strip() for name, cell in zip(names, cells, strict=True)}
        try:
            items.append(_item(row, job, path.parent, practice))
        except InputError as error:
            raise InputError(f"{path}, item {number} ({quote(row['task'])}): {error}.") from error
    return items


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

    one = len(job.questions) == 1
    columns = {q.name: "gold" if one else f"gold_{q.name.casefold()}" for q in job.questions}
    cells = {name: row.get(column, "") for name, column in columns.items()}
    blank = [columns[name] for name, cell in cells.items() if not cell]
    if blank and (practice or len(blank) < len(cells) or row.get("gold")):
        raise InputError(f"its answer is missing from the column {some(blank)}")
    gold = {} if blank else {q.name: _gold(q, cells[q.name]) for q in job.questions}
    role = "practice" if practice else "gold" if gold else "task"
    explanation = row.get("explanation", "") if practice else ""
    return Item(task, text, image and _image(image, folder), role, gold, explanation)


def _gold(question: Question, cell: str) -> Label:
    spellings = {label.casefold(): label for label in question.labels}
    whole = question.kind == "single" or cell.casefold() in spellings
    given = [cell] if whole else split_labels(cell, "|" if "|" in cell else ";")
    if unknown := [label for label in given if label.strip().casefold() not in spellings]:
        raise InputError(
            f"its gold {some(unknown)} is not among the labels {some(question.labels)}"
        )
    chosen = {spellings[label.strip().casefold()] for label in given}
    return (
        chosen.pop() if question.kind == "single" else [x for x in question.labels if x in chosen]
    )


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
