"""Signs that answers were misread, whatever their layout."""

import numpy as np
import pandas as pd

from ..phrases import count, quote, some
from ..preparation.spelling import fold
from ..sets import distinct_labels
from .cells import is_text
from .columns import Agreement, count_distinct, key_codes
from .options import FILE
from .source import Change, Doubt, Source, Unclear

FEWEST_REPEATS = 4
FEWEST_ANSWERS = 12
SAMPLE_ROWS = 10_000


def check_answers(answers: pd.DataFrame, sources: list[Source]) -> list[Doubt]:
    own_format = all(source.own_format for source in sources)
    if own_format and len(sources) == 1:  # it leaves no other columns to choose
        answers = answers.head(SAMPLE_ROWS)
    labels, names = distinct_labels(answers["label"])
    doubts = []
    other_columns = any(source.unused for source in sources)
    fewest = FEWEST_ANSWERS if other_columns else 3 * FEWEST_ANSWERS
    if len(names) == 1 and len(answers) >= fewest and not own_format:
        doubts.append(Doubt(f"every answer would be {quote(answers['label'].iloc[0])}", "label"))
    by_file = any(not x.platform and x.keys.get("worker") == [FILE] for x in sources)
    if by_file and len(answers) >= 2 * FEWEST_REPEATS and _apart(answers):
        reason = f"no two files share a task, as they would with --worker {FILE}"
        doubts.append(Doubt(reason, "worker"))
    roles = [name for name in ("task", "question", "worker", "variant") if name in answers]
    key = key_codes(*(answers[name] for name in roles))
    kept = count_distinct(key)
    dropped = len(answers) - kept
    # The same rows twice, as from overlapping exports, lose nothing.
    if dropped >= FEWEST_REPEATS and count_distinct(key, labels) - kept >= 0.1 * dropped:
        trusted = own_format or all(source.platform for source in sources)
        if dropped >= (0.5 if trusted else 0.2) * len(answers):
            reason = f"{dropped:,} of {count(len(answers), 'answer')} would be dropped as repeats"
            doubts.append(Doubt(reason, "task"))
    return doubts


def _apart(answers: pd.DataFrame) -> bool:
    """Whether there are several workers, and no task has two."""
    tasks, workers = answers["task"], answers["worker"]
    return count_distinct(workers) > 1 and count_distinct(tasks, workers) == count_distinct(tasks)


def check_files(sources: list[Source]) -> list[Doubt]:
    """Files that number their tasks each in its own way."""
    shown = [source for source in sources if source.content is not None and source.shown]
    contents = [x.content for x in shown if x.content is not None and x.shown == shown[0].shown]
    if len(contents) < 2:
        return []
    both = pd.concat(contents, keys=range(len(contents)), names=["file", "task"])
    tasks = both.str.split().str.join(" ").str.casefold().reset_index(name="content")
    tasks = tasks[tasks["content"] != ""]
    by_id, by_content = (tasks.groupby(name).nunique() for name in ("task", "content"))
    by_id, by_content = by_id[by_id["file"] > 1], by_content[by_content["file"] > 1]
    clashing = by_id.index[by_id["content"] > 1]
    if len(clashing) > 0.2 * len(by_id):
        return [Doubt(f"the files show different things for the tasks {some(clashing, 3)}", "task")]
    if (by_content["task"] > 1).sum() > 0.5 * tasks["content"].nunique():
        return [Doubt("the files show the same things under different task ids", "task")]
    return []


def apart_by_file(sources: list[Source]) -> list[Change]:
    """The options under which several files' ids no longer collide."""
    first = sources[0]
    changes: list[Change] = [{"task": [FILE, *first.keys["task"]]}] if "task" in first.keys else []
    if first.shown:
        contents = pd.concat(
            [x.content.drop_duplicates() for x in sources if x.content is not None]
        )
        changes.insert(1 if contents.is_unique else 0, {"task": first.shown})
    if "worker" in first.keys and FILE not in first.keys["worker"]:
        alone = count_distinct(first.table[first.joined(*first.keys["worker"])]) == 1
        if alone:
            return [{"worker": FILE}, *changes]
        changes.append({"worker": [FILE, *first.keys["worker"]]})
    return changes


def check_case(source: Source, answers: pd.DataFrame) -> None:
    """`a` and `A` may be two classes, if workers use both and agree on which a task has."""
    answers = answers.head(SAMPLE_ROWS)
    labels = answers["label"].unique().tolist() if is_text(answers["label"]) else []
    cased = {fold(label, keep_case=True) for label in labels}
    if source.options.case_sensitive is not None or len(cased) == len(set(map(fold, cased))):
        return
    spelled = answers["label"].map({label: fold(label, keep_case=True) for label in labels})
    items = key_codes(*(answers[name] for name in ("task", "question") if name in answers))
    for rows in spelled.groupby(spelled.str.casefold()).indices.values():
        own, workers = spelled.iloc[rows], answers["worker"].iloc[rows]
        uses = own.value_counts()
        if len(uses) < 2 or uses.iloc[1] < max(FEWEST_REPEATS, 0.05 * len(own)):
            continue
        agreement = Agreement.of(items[np.asarray(rows)], key_codes(own))
        shared = count_distinct(workers, own) > 1.2 * count_distinct(workers)
        errors = 1 if len(own.iloc[0]) == 1 else 2  # letters are often classes, and words seldom
        if shared and agreement.kappa > max(0.1, errors * agreement.error):
            raise Unclear(
                f"{some(uses.index[:2])} may be different labels, as workers agree on which to "
                "give; pass --case-sensitive if they are, or else --ignore-case",
                changes=[{"case_sensitive": True}, {"case_sensitive": False}],
            )
