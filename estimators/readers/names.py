"""The names that people give to columns."""

import re
from collections.abc import Iterable
from functools import lru_cache


def _with_ids(names: str) -> list[str]:
    return [name + suffix for name in names.split() for suffix in ("", "id", "no", "number")]


# For each role, its names in order of preference, as `plain` spells them.
USUAL = {
    "task": _with_ids("task item hit unit example instance sample object stimulus"),
    "worker": [
        *_with_ids("worker annotator rater coder labeler labeller judge contributor performer"),
        *("prolificpid", "prolificid", "turkerid"),
        *(f"{role}name" for role in ("annotator", "worker", "rater", "coder", "labeler", "judge")),
        *_with_ids("participant respondent reviewer assessor grader observer user"),
        *("username", "subject", "subjectid", "pid", "emailaddress"),
    ],
    "label": [
        *("label", "labels", "answer", "answers", "response", "annotation", "judgment"),
        *("judgement", "rating", "choice", "choices", "vote", "class", "category", "tags"),
        *("selected", "decision", "value"),
    ],
    "question": ["question", "questionid", "questionname"],
    "seconds": [
        *("seconds", "secs", "duration", "durationseconds", "durationinseconds", "durations"),
        *("timespent", "timetaken", "timeseconds", "timesec", "times", "worktime", "elapsed"),
        *("worktimeinseconds", "leadtime", "responsetime", "reactiontime", "rt", "durationms"),
        *("timems", "rtms", "responsetimems", "milliseconds", "time"),
    ],
    "submitted_at": [
        *("submittedat", "submittime", "submitted", "timestamp", "createdat", "completedat"),
        *("finishedat", "endtime", "datetime", "date"),
    ],
    "started_at": ["startedat", "starttime", "started", "accepttime"],
    "variant": ["variant", "condition", "arm"],
    "gold": [
        *("gold", "goldlabel", "goldanswer", "truth", "truelabel", "groundtruth"),
        *("correctanswer", "correctlabel", "expected"),
    ],
}

# These name the task only where nothing above does.
TASK_AT_A_PINCH = [
    *_with_ids("question image tweet document doc sentence review post video clip audio pair"),
    *("subject", "subjectid", "id", "imageurl", "url", "filename", "file", "text"),
    *("trialid", "trial"),
]

# These describe the worker, unless they differ among one worker's answers.
PERSONAL = {"age", "gender", "sex", "country", "education"}

ASKS_FOR_ID = re.compile(r"(prolific|worker|participant|m?turk) ?id\b", re.I)

# What people keep beside their answers. Such a column is read as answers only if they name it.
BOOKKEEPING = {
    *(name for role in ("gold", "seconds", "submitted_at", "started_at") for name in USUAL[role]),
    *USUAL["variant"],
    *("id", "index", "row", "rownumber", "order", "trial", "block", "session"),
    *("batch", "fold", "split", "reward", "bonus", "payment", "iscorrect", "isgold"),
    *("surveycode", "completioncode", "workerid", "assignmentid", "useragent"),
}


@lru_cache(4096)
def plain(name: str) -> str:
    """A column's name without case, spaces or punctuation."""
    return re.sub(r"[\W_]+", "", name.casefold())


def stem(name: str) -> str:
    """What `Rater 1` and `rater_2` share."""
    return re.sub(r"\d+", "", plain(name))


def is_bookkeeping(name: str) -> bool:
    """An index that pandas or R wrote has no name, or the one it got on being read back."""
    nameless = re.fullmatch(r"\(column \d+\)|Unnamed: [\d.]+|\.\.\.\d+|level_\d", name)
    return bool(nameless) or plain(name) in BOOKKEEPING


def find(columns: Iterable[str], names: Iterable[str]) -> str | None:
    """The column that bears the earliest of `names`, however either is spelled."""
    columns = list(columns)
    spelled = {plain(column): column for column in reversed(columns)}
    for name in names:
        if name in columns:
            return name
        if plain(name) and plain(name) in spelled:
            return spelled[plain(name)]
    return None
