"""A row for each task and a column for each worker, or the other way round."""

import pandas as pd

from crowdtell.schema.columns import KNOWN

from ...phrases import count, quote, some
from ..cells import filled, text
from ..columns import repeat_rate
from ..names import PERSONAL, USUAL, as_in_header, is_nameless, plain, stem
from ..options import FILE, NOBODY, ROW
from ..source import Change, Source, Unclear
from .content import keep_content
from .families import Families, Family, sample
from .fields import stack
from .gaps import check_gap_marks
from .keys import find_task, find_worker, has_rater_columns, keep_ids
from .machine_columns import holds_labels, machine_columns, note_machine
from .questionnaire import questionnaire_items

TASK_STEMS = {"q", "t", "question", "image", "img", "tweet", "trial", *USUAL["task"]}
AUTHORITIES = ("expert", "reference", "adjudicat")
FOOTER = r"(?i)\s*((grand )?totals?|sum|mean|average):?\s*"


def read_wide(source: Source) -> pd.DataFrame:
    respondent = _respondent(source)
    down, across = ("worker", "task") if respondent else ("task", "worker")
    key, names = (respondent, _tasks(source, respondent)) if respondent else _workers(source)
    source.keys = {down: source.options.listed(down) or [key]}
    if key == ROW and source.own_name and not source.options.listed(down):
        key = source.joined(FILE, ROW)
    key = source.named(key)
    totals = text(source.table[key]).str.fullmatch(FOOTER)
    source.skip(totals[::-1].cummin()[::-1], "of totals")  # only those at the very end
    table = source.table
    source.workers = table[key] if respondent else None
    question = source.column("question", *([] if table[key].is_unique else ["question"]))
    roles = {down: key, KNOWN: source.column("gold_column")}
    roles |= {"question": question} if question != key else {}
    rows = pd.DataFrame({role: table[name] for role, name in roles.items() if name})
    machines = {} if respondent else _machines(source, key, names)
    names = list(dict.fromkeys([*names, *machines]))
    fields = table[names]
    for name in source.objects:  # `votes.ann` is ann
        if all(column.startswith(f"{name}.") for column in names):
            fields = fields.set_axis([column[len(name) + 1 :] for column in names], axis=1)
    for name, machine in machines.items():
        own = fields.columns[names.index(name)]
        machine = own if machine == name else machine
        fields = fields.rename(columns={own: machine})
        note_machine(source, name, machine)
    answers = stack(rows, fields, into=across, keep_empty=False)
    if source.options.listed("worker") == [NOBODY]:
        person = ~answers["worker"].isin(source.machines)
        answers["worker"] = answers["worker"].mask(person, source.anonymous(answers.index))
    check_gap_marks(source, answers["label"], gaps=len(answers) < len(table) * len(names))
    people = [name for name in names if name not in machines] or names
    source.layout = (
        f"a wide table, {down} from {quote(key)}, "
        f"with {count(len(people), across)} in the columns {some(people, 3)}"
    )
    used = {*roles.values(), *names, *source.reserved_columns(), *source.objects}
    if not respondent:
        used.update(keep_content(source, key, set(names)))
        used.update(keep_ids(source, key, [name for name in table.columns if name not in used]))
        source.notes += [
            f"Took {quote(name)} for a worker; if it holds gold, pass --gold-column {name!r}."
            for name in names
            if plain(name).startswith(AUTHORITIES)
        ]
    if unused := [name for name in table.columns if name not in used]:
        source.notes.append(f"Columns not used: {some(unused, 8)}; --label chooses the columns.")
    if not respondent and (empty := _count_filled(table[key]) - _count_filled(answers[down])):
        hint = " --machine names a column of a model's answers." if unused else ""
        source.notes.append(f"Left out {count(empty, 'task')} with no answer.{hint}")
    return answers


def _count_filled(ids: pd.Series) -> int:
    return ids[filled(ids)].nunique()


def _machines(source: Source, task: str, workers: list[str]) -> dict[str, str]:
    """The machine's name by column, whether or not it was taken for a worker's."""
    named = {name: machine for name, machine in machine_columns(source).items() if name != task}
    if not named:
        return {}
    labels = source.table[workers]
    if named.keys() >= set(workers) and not source.options.listed("label"):
        _check_no_person(source, task, labels, named)
    return {x: named[x] for x in named if x in workers or holds_labels(source, x, labels)}


def _check_no_person(
    source: Source, task: str, labels: pd.DataFrame, machines: dict[str, str]
) -> None:
    """Beside only machines, a column such as `label` is a person's answers or the gold."""
    taken = {task, *machines, *source.reserved_columns()}
    for name in source.table.columns:
        is_named = plain(name) in (*USUAL["label"], *USUAL["gold"])
        if is_named and name not in taken and holds_labels(source, name, labels):
            changes: list[Change] = [{"worker": FILE, "task": task, "label": name}]
            changes.insert(plain(name) in USUAL["label"], {"gold_column": name})
            raise Unclear(f"{quote(name)} may be a person's answers, or gold", changes=changes)


def _respondent(source: Source) -> str | None:
    """The column that names each row's worker, where the other columns are tasks."""
    options, columns = source.options, source.table.columns
    if options.listed("task") or options.listed("worker") == [NOBODY] or source.inner:
        return None
    if options.wide or options.listed("worker"):
        return source.column("worker")
    stems, worker = [stem(name) for name in columns], find_worker(source)
    numbered = sum(x in TASK_STEMS for x in stems[1:]) > 2 and stems[0] not in TASK_STEMS
    if sum(name in USUAL["worker"] for name in stems) > 2:  # `subject, rater1, rater2`
        return None
    if worker and has_rater_columns(source, worker):
        return None
    if worker and plain(worker).startswith("subject") and not numbered:
        raise Unclear(f"{worker!r} may name the workers, or what they judged", source)
    if _is_form(source):
        return worker or source.find("name", "your name") or ROW
    if worker or not numbered:
        return worker
    return columns[0] if source.table[columns[0]].is_unique else ROW  # `name, q1, q2, q3`


def _is_form(source: Source) -> bool:
    """Google Forms starts each response with its time."""
    first = plain(source.table.columns[0])
    return first in USUAL["submitted_at"] and not find_task(source, find_worker(source))


def _tasks(source: Source, worker: str) -> list[str]:
    others = [name for name in source.table.columns if name not in (worker, ROW, FILE)]
    if not source.options.wide and worker != ROW and repeat_rate(source.table[worker]) > 0.3:
        raise source.lacks("no task column", "name it with --task")
    if chosen := source.chosen(others):
        return chosen
    families = Families(source, besides=worker)
    found = {name for family in families.found for name in family.names}
    if _is_form(source):
        found.update(questionnaire_items(source.table[families.every.names], {}))
    names = [name for name in families.every.names if name in found]
    if len(names) < 2:
        raise source.lacks("no task column", "name it with --task")
    return names


def _workers(source: Source) -> tuple[str, list[str]]:
    """The column that names each row's task, and the workers' columns."""
    table, options = source.table, source.options
    task = find_task(source, None)
    if source.inner or not (options.wide or task or len(table.columns) > 2):
        raise _no_worker(source, task)
    if chosen := source.chosen([name for name in table.columns if name != task]):
        family = sample(table[chosen], options.listed("missing"))
    else:
        family = _family(source, task)
    first = table.columns[0]
    names_rows = first not in family.names and table[first].is_unique
    machines = machine_columns(source)
    if len(people := [name for name in family.names if name not in machines]) > 1:
        family = family.only(people)
    if not options.wide:
        placed = task or (names_rows and is_nameless(first))
        _require_certain(source, family, task if placed else None, bool(placed))
    _check_workers(source, family, task)
    return task or (first if names_rows else ROW), family.names


def _family(source: Source, task: str | None) -> Family:
    families = Families(source, besides=task)
    found = [x for x in families.found if x.named] or families.found
    if len(found) > 1:  # `word1` and `word2` share labels too, but never agree
        found = [x for x in found if x.agreement().kappa > 0 and not x.agreement().absent] or found
    if source.options.wide and not (found and found[0].named):
        found = _with_unlinked(families.every, found[0].names if found else [])
    if not found:
        raise _no_worker(source, task)
    if len(found) > 1:
        groups = " or ".join(some(family.names, 2) for family in found[:3])
        raise Unclear(f"the workers may be the columns {groups}", source)
    return found[0]


def _with_unlinked(every: Family, members: list[str]) -> list[Family]:
    """A worker may use labels that no one else does; a task's text differs in every row."""
    sizes = dict(zip(every.names, (len(set(cells) - {""}) for cells in every.cells.T), strict=True))
    few, known = max(2, len(every.cells) / 2), set(members)
    few = min(few, 2 * max(map(sizes.__getitem__, members), default=few))
    names = [name for name, size in sizes.items() if name in known or 0 < size <= few]
    return [every.only(names or every.names)] if every.names else []


def _require_certain(source: Source, family: Family, task: str | None, placed: bool) -> None:
    """Without --wide, the names or else the answers must show that the columns are workers."""
    names = some(family.names, 3)
    if len(family.names) > 1 and len(set(map(as_in_header, family.names))) == 1:
        raise Unclear(
            f"the columns {names} have the same name; keep the one header row that tells them "
            "apart, or pass --wide if each is a worker",
            source,
        )
    if len(family.names) < 2 or not (placed or family.named):
        raise _no_worker(source, task)
    if family.series():
        raise Unclear(f"the columns {names} form several series, as of several questions", source)
    if family.may_be_numbered_questions() and not family.are_tallies():
        raise Unclear(f"the columns {names} may be several questions, or several workers", source)
    if family.named:
        return
    tasks = source.table[task or source.table.columns[0]]
    if source.find(*USUAL["label"]) and repeat_rate(tasks) > 0.3:
        raise _no_worker(source, task)
    asked = family.question_like >= 1 / 3 or any(map(PERSONAL.search, source.table.columns))
    unsure = family.agreement().doubtful and not _names_are_ids(family, task)
    asked = (asked and task != "task") or family.question_like > 0.5
    if (asked or unsure) and not family.are_tallies():
        raise Unclear(f"the columns {names} may be questions or tasks, and not workers", source)


def _check_workers(source: Source, family: Family, task: str | None) -> None:
    names = some(family.names, 3)
    if family.are_tallies():
        reason = f"{names} look like counts of votes, which do not say who gave them"
        source.doubt(reason, "label" if family.question_like else "wide")
    elif summaries := family.summaries():
        source.doubt(f"{some(summaries)} would be a worker, but sums up the other columns", "label")
    elif family.agreement().absent and not (family.named or _names_are_ids(family, task)):
        reason = f"{names} agree no better than chance, and so may not be workers"
        source.doubt(reason, "label" if family.question_like >= 1 / 3 else "wide")


def _names_are_ids(family: Family, task: str | None) -> bool:
    return task == "task" and family.question_like < 1 / 3


def _no_worker(source: Source, task: str | None) -> Unclear:
    if task:
        return source.lacks("no worker column", "name it with --worker")
    return source.lacks("no task or worker column", "name them with --task, --worker")
