"""A row for each comparison of two items, as in crowd-kit's, Arena's and MT-Bench's files."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd

from crowdtell.schema import InputError

from ...kinds.pair.choices import chosen_items
from ...kinds.pair.table import EVERYONE, KIND, PROMPT
from ...phrases import quote, some
from ..cells import filled, text
from ..columns import count_distinct, is_long_text, key_codes, repeat_rate, varies
from ..names import PERSONAL, USUAL, is_summary
from ..options import FILE
from ..source import Source, Unclear
from .content import is_content
from .families import sample
from .fields import possible_answers
from .keys import FEW_REPEATS, find_worker
from .long import read_long
from .machine_columns import machine_and_question, machine_columns, note_machine
from .sides import NAMES_A_WINNER, Comparisons, find_comparisons

PROMPT_IDS = ("promptid", "questionid", "queryid")
TASKS = (*USUAL["task"], "pairid", "comparisonid", "battleid", *PROMPT_IDS)
MOST_CRITERIA = 10  # beyond which a column named `question` holds prompts
WHO = ":who"  # whose column a choice came from, if anyone's
ABOUT_A_PAIR = re.compile(
    r"(^|[\W_])(category|topic|domain|genre|type|source|dataset|turn|round|question|criterion"
    r"|kind|lang|difficulty|strength|margin|score|reason|comments?|notes?)([\W_]|$)",
    re.I,
)


def read_comparisons(source: Source) -> pd.DataFrame | None:
    """None unless the columns and their cells show comparisons. A table that says each row's kind,
    or may hold other questions too, is left to `read_long` and `analyze`."""
    options = source.options
    if options.listed("unnest") or options.listed("kind") not in ([], [KIND]):
        return None
    if source.has("left", "right", "label") and (source.has("kind") or _has_criteria(source)):
        return None
    found = find_comparisons(source)
    if options.wide and not (found and len(found.choices) > 1):
        return None
    if not found:
        if source.has("model_a", "model_b") and not options.listed("label"):
            raise InputError(
                "this file compares 'model_a' with 'model_b', but no column says which won; "
                "name the answers with --label"
            )
        return None
    rows = _comparisons(source, found)
    unnamed = WHO not in rows or (rows[WHO] == "").any()
    source.keep_rows()
    source.table = source.table.drop(columns=found.used)
    source.options = replace(options, label="label", where=None)
    if not (worker := find_worker(source)):
        if unnamed and not source.own_name:
            _check_no_workers(source, rows)
        worker = "worker"
        source.table[worker] = source.own_name or EVERYONE
    task, prompt = _task_and_prompt(source)
    source.table = source.table.drop(columns=rows.columns, errors="ignore").join(rows, how="inner")
    source.table = source.table.reset_index(drop=True).assign(kind=KIND)
    if WHO in rows:
        _name_workers(source, worker, [*filter(None, [task, prompt]), *rows.columns])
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
    for name, roles in _roles(source, list(found.choices)).items():
        choices = found.choices[name]
        # A label that chooses neither stays as it is, for `analyze` to name.
        label = chosen_items(left, right, choices).mask(np.isnan(choices), text(table[name]))
        part = pd.DataFrame({"left": left, "right": right, "label": label})
        parts.append((part[label != ""] if roles.get(WHO) else part).assign(**roles))
    rows = pd.concat(parts)
    return rows.fillna({WHO: ""})


def _roles(source: Source, names: list[str]) -> dict[str, dict[str, str]]:
    """By column of choices, the question that it answers or whose choices they are."""
    machines = {x: machine for x, machine in machine_columns(source).items() if x in names}
    people = [name for name in names if name not in machines]
    roles: dict[str, dict[str, str]] = {name: {} for name in people}
    questions = []
    if len(people) > 1 and _are_workers(source, people):
        roles = {name: {WHO: name} for name in people}
    elif len(people) > 1:
        questions = people
        roles = {name: {"question": name} for name in people}
    for name, machine in machines.items():
        short, question = machine_and_question(machine, questions)
        machine = machine if machine in source.options.listed("machine") else short
        if questions and not question:
            source.notes.append(f"Left out {quote(name)}, as its name has none of the questions.")
            continue
        roles[name] = {WHO: machine} | ({"question": question} if question else {})
        note_machine(source, name, machine)
    return roles


def _are_workers(source: Source, names: list[str]) -> bool:
    """Several columns of choices are several people's, or else answer several questions."""
    if source.options.wide:
        return True
    if find_worker(source) or source.own_name:
        return False
    family = sample(source.table[names])
    if family.named and not family.series():
        return True
    if family.question_like or any(map(NAMES_A_WINNER.search, names)):
        return False
    raise Unclear(
        f"the columns {some(names, 3)} may be several workers, or several questions",
        changes=[{"wide": True}, {"worker": FILE}],
    )


def _name_workers(source: Source, worker: str, keys: list[str]) -> None:
    """After the columns of their choices. A machine's is repeated in each person's row."""
    table = source.table
    repeated = table[WHO].isin(source.machines) & table.duplicated(keys)
    table[worker] = text(table[worker]).mask(table[WHO] != "", table[WHO])
    source.table = table[~repeated].drop(columns=WHO).reset_index(drop=True)


def _check_no_workers(source: Source, rows: pd.DataFrame) -> None:
    """Stop if a column could tell people apart, as they would otherwise all count as one."""
    table = source.table
    known = [name for name in _task_and_prompt(source) if name]
    pairs = rows[~rows.index.duplicated()].reindex(table.index)
    pair = key_codes(pairs["left"], pairs["right"], *(table[name] for name in known))
    repeated = bool(known) and repeat_rate(pair) > FEW_REPEATS

    def may_name_workers(name: str) -> bool:
        cells = table[name]
        if name in known or is_content(name) or is_summary(name) or ABOUT_A_PAIR.search(name):
            return False
        if filled(cells).mean() < 0.9 or not 1 < count_distinct(cells) <= len(cells) / 2:
            return False
        return varies(cells, pair) if repeated else not is_long_text(cells)

    free = [name for name in table.columns if name not in source.reserved_columns()]
    free = possible_answers(table, [x for x in free if not PERSONAL.search(x)], pd.Series(pair))
    if names := list(filter(may_name_workers, free)):
        raise Unclear(
            f"found no worker column, but {some(names, 3)} may be one; name it with --worker, or "
            f"pass --worker {FILE} if one person made all the choices",
            changes=[{"worker": name} for name in [*names[:3], FILE]],
        )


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
