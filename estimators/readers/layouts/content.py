"""What a task showed, so that a requester can check its label without looking it up."""

import re
from collections.abc import Collection

from crowdtell.schema.cells import read_cell

from ..cells import is_text, text
from ..source import Source

SHOWN = re.compile(
    r"^input[.:]|(^|[\W_])(text|sentence|tweet|review|passage|title|headline|content|prompt"
    r"|url|link|image|img|photo|audio|video|file|filename|premise|hypothesis)\d?$",
    re.I,
)
INPUT = re.compile(r"^input[.:]", re.I)
MEDIA = r"(?i).+\.(png|jpe?g|gif|svg|webp|mp[34]|wav|webm)"
GIVES_AWAY = re.compile(r"gold|truth|label|answer|correct|expected|output", re.I)
MOST_COLUMNS, MOST_UNNAMED = 30, 3


def is_content(name: str) -> bool:
    return bool(SHOWN.search(name)) and not GIVES_AWAY.search(name) and name[0] != ":"


def keep_content(source: Source, task: str, answers: Collection[str] = ()) -> list[str]:
    """From the columns that are named as content and are each task's own. Returns their names."""
    table = source.table
    names = [
        name for name in table.columns if is_content(name) and name != task and name not in answers
    ]
    if not names:
        return []
    tasks = table.drop_duplicates(task)
    rows = len(tasks)
    own = [
        name
        for name in names
        if is_text(tasks[name])
        and tasks[name].nunique() > 1
        and len(table.drop_duplicates([task, name])) <= 1.1 * rows + 1  # but for stray edits
    ]
    if not own:
        return []
    # A task with many inputs often asks a question about each, which only their names tell apart.
    named = len(own) > MOST_UNNAMED
    content, *others = (
        f"{INPUT.sub('', name)}: " + tasks[name] if named else tasks[name]
        for name in own[:MOST_COLUMNS]
    )
    for cells in others:
        content = content + " | " + cells
    source.content = content.set_axis(text(tasks[task]).str.strip().map(read_cell))
    source.shown = own[:MOST_UNNAMED]
    return source.shown
