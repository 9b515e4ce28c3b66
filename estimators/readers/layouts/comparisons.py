"""A row for each comparison of two items, as in crowd-kit's, Arena's and MT-Bench's files."""

from dataclasses import replace

import numpy as np
import pandas as pd

from crowdtell.schema import InputError

from ...kinds.pair.choices import chosen_items
from ...kinds.pair.table import EVERYONE, KIND, PROMPT
from ...phrases import quote, some
from ..cells import text
from ..columns import count_distinct
from ..names import USUAL
from ..source import Source
from .keys import find_worker
from .long import read_long
from .sides import Comparisons, find_comparisons

PROMPT_IDS = ("promptid", "questionid", "queryid")
TASKS = (*USUAL["task"], "pairid", "comparisonid", "battleid", *PROMPT_IDS)
MOST_CRITERIA = 10  # beyond which a column named `question` holds prompts


def read_comparisons(source: Source) -> pd.DataFrame | None:
    """None unless the columns and their cells show comparisons. A table that says each row's kind,
    or may hold other questions too, is left to `read_long` and `analyze`."""
    options = source.options
    if options.wide or options.listed("unnest") or options.listed("kind") not in ([], [KIND]):
        return None
    if source.has("left", "right", "label") and (source.has("kind") or _has_criteria(source)):
        return None
    if not (found := find_comparisons(source)):
        if source.has("model_a", "model_b") and not options.listed("label"):
            raise InputError(
                "this file compares 'model_a' with 'model_b', but no column says which won; "
                "name the answers with --label"
            )
        return None
    rows = _comparisons(source, found)
    source.keep_rows()
    source.table = source.table.drop(columns=found.used)
    source.options = replace(options, label="label", where=None)
    if not (worker := find_worker(source)):
        worker = "worker"
        source.table[worker] = source.own_name or EVERYONE
    task, prompt = _task_and_prompt(source)
    source.table = source.table.drop(columns=rows.columns, errors="ignore").join(rows, how="inner")
    source.table = source.table.reset_index(drop=True).assign(kind=KIND)
    if not found.shown:
        _alternate_sides(source.table, worker)
    prompts = text(source.table[prompt]) if prompt else None
    if prompt not in (None, task, PROMPT):
        del source.table[prompt]
    answers = read_long(source, task, worker)
    source.layout = "comparisons of {} with {}".format(*map(quote, found.items))
    if found.shown:
        source.layout += f", judged in {some(found.choices)}"
    return answers if prompts is None else answers.assign(**{PROMPT: prompts})


def _comparisons(source: Source, found: Comparisons) -> pd.DataFrame:
    """`left`, `right` and `label`, by the table's rows; once for each column of choices."""
    table, parts = source.table, []
    left, right = (text(table[name]).str.strip() for name in found.items)
    for name, choices in found.choices.items():
        # A label that chooses neither stays as it is, for `analyze` to name.
        label = chosen_items(left, right, choices).mask(np.isnan(choices), text(table[name]))
        part = pd.DataFrame({"left": left, "right": right, "label": label})
        parts.append(part.assign(question=name) if len(found.choices) > 1 else part)
    return pd.concat(parts)


def _has_criteria(source: Source) -> bool:
    name = source.column("question", "question")
    return bool(
        name and (source.options.question or count_distinct(source.table[name]) <= MOST_CRITERIA)
    )


def _task_and_prompt(source: Source) -> tuple[str | None, str | None]:
    """The turns of a conversation are different tasks on one prompt."""
    questions = () if _has_criteria(source) else ("question",)
    prompt = source.find(*PROMPT_IDS, PROMPT, "query", "instruction", *questions)
    task, turn = source.column("task", *TASKS), source.find("turn")
    if task and turn and not source.options.task:
        tasks, turns = source.table[task], source.table[turn]
        if count_distinct(tasks, turns) > count_distinct(tasks):
            return source.joined(task, turn), prompt or task
    return task, prompt


def _alternate_sides(table: pd.DataFrame, worker: str) -> None:
    """No one knows where the winner stood, so it stands on each side in turn."""
    keys = [worker, "left", "right"]
    start = pd.util.hash_pandas_object(table[keys], index=False).to_numpy() % 2
    swapped = (start.astype(int) + table.groupby(keys).cumcount()) % 2 == 1
    left, right = table["left"], table["right"]
    table["left"], table["right"] = left.mask(swapped, right), right.mask(swapped, left)
