"""The names that people give to columns."""

import re
from collections.abc import Iterable
from functools import lru_cache

import pandas as pd


def _with_ids(names: str) -> list[str]:
    return [name + suffix for name in names.split() for suffix in ("", "id", "no", "number")]


def _with_names(names: str) -> list[str]:
    return [name + suffix for name in names.split() for suffix in ("name", "initials", "email")]


# Words for someone who answers tasks. The later ones are less sure to mean that.
_RATERS = "worker annotator rater coder labeler labeller judge contributor performer"
_OTHER_RATERS = "evaluator transcriber transcriptionist tagger examiner panelist"
_PEOPLE = "participant respondent reviewer assessor grader observer"
_DONE = "annotated rated coded labeled labelled judged evaluated graded reviewed transcribed"

# For each role, its names in order of preference, as `plain` spells them.
USUAL = {
    "task": _with_ids("task item hit unit example instance sample object stimulus"),
    "worker": [
        *_with_ids(_RATERS),
        *("prolificpid", "prolificid", "turkerid", "turkid", "mturkid"),
        *_with_names(_RATERS),
        *_with_ids(_OTHER_RATERS),
        *_with_ids(_PEOPLE),
        *_with_names(f"{_OTHER_RATERS} {_PEOPLE}"),
        *(f"{verb}by" for verb in _DONE.split()),
        *_with_ids("listener"),
        *_with_names("listener"),
        *_with_ids("user"),
        *("username", "subject", "subjectid", "pid", "emailaddress", "email"),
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
FALLBACK_TASK_NAMES = [
    *_with_ids("question image tweet document doc sentence review post video clip audio pair"),
    *("subject", "subjectid", "id", "uid", "imageurl", "url", "filename", "file", "text"),
    *("trialid", "trial"),
]

# As likely to be a text's author or a patient as someone who answered.
MAYBE_WORKER = {
    *("user", "userid", "username", "subject", "subjectid", "pid", "reviewer", "reviewerid"),
    *("reviewername", "listener"),
}
RATER = (
    "annotat[oe]r|rater|coder|judge|worker|labell?er|assessor|observer|grader|turker|evaluator"
    "|listener|transcriber|reviewer|examiner|panelist"
)
AN_ID = re.compile(
    r"(?:^|[\W_])(?i:id|idx|index|uid|uuid|key|hash|no|nr|number)$|[a-z]I[Dd]$"
    r"|^(?:\w+\W+)?(?i:no\.|nr\.|n[°º]|#)$"
)
ASKS_FOR_ID = re.compile(r"(prolific|worker|participant|m?turk) ?id\b", re.I)

# These describe the worker, unless they differ among one worker's answers.
TRAITS = "age|gender|sex|education|language|country|ethnicity|race|income|political|religion"
# Searched for in a question's name and its wording, a line each.
PERSONAL = re.compile(
    rf"^({TRAITS}|consent)\W*$|\byour (\w+ ){{0,3}}({TRAITS})\b|old are you|highest (level|degree)"
    r"|\bI (agree to|consent)|do you consent|^(informed )?consent\b"
    r"|(enjoy|find) th\w+ (study|survey)"
    r"|\bhow (confident|sure|certain) (are|were) you"
    rf"|^({RATER}|participant)[\W_]?({TRAITS}|politics|minority|ideology)",
    re.I | re.M,
)

# An attention check, which belongs among a questionnaire's items whatever its options.
CHECK = re.compile(r"^(attention|attn|imc|ac)[\W_]*(check)?[\W_]*\d*\s|paying attention", re.I)

# What people keep beside their answers. Such a column is read as answers only if they name it.
BOOKKEEPING = {
    *(name for role in ("gold", "seconds", "submitted_at", "started_at") for name in USUAL[role]),
    *USUAL["variant"],
    *("id", "index", "row", "rownumber", "order", "trial", "trialindex", "block", "session"),
    *("batch", "fold", "split", "reward", "bonus", "payment", "iscorrect", "isgold"),
    *("surveycode", "completioncode", "workerid", "assignmentid", "useragent"),
}
TIMES = {"timestamp", "duration", "seconds", "ms", "elapsed", "rt", "latency"}

# A word that marks a column as computed from the answers, or as no person's.
SUMMARIES = {
    *("gold", "truth", "majority", "maj", "mv", "consensus", "final", "adjudicated", "aggregate"),
    *("aggregated", "mean", "avg", "average", "median", "mode", "sd", "std", "stdev", "variance"),
    *("sum", "total", "count", "counts", "counter", "num", "agreement", "disagreement", "entropy"),
    *("pred", "prediction", "predicted"),
}


@lru_cache(4096)
def plain(name: str) -> str:
    """A column's name without case, spaces or punctuation."""
    return re.sub(r"[\W_]+", "", name.casefold())


def stem(name: str) -> str:
    """What `Rater 1` and `rater_2` share."""
    return re.sub(r"\d+", "", plain(name))


def words(name: str) -> list[str]:
    return re.findall(r"[^\W\d_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).casefold())


def as_in_header(name: str) -> str:
    """Without the number that tells columns of the same name apart."""
    return re.sub(r" \(\d+\)$", "", name)


def is_nameless(name: str) -> bool:
    """An index that pandas or R wrote has no name, or the one it got on being read back."""
    return bool(re.fullmatch(r"\(column \d+\)|Unnamed: [\d.]+|\.\.\.\d+|level_\d", name))


def is_bookkeeping(name: str) -> bool:
    return is_nameless(name) or plain(name) in BOOKKEEPING or _has_word(name, TIMES)


def is_summary(name: str) -> bool:
    return _has_word(name, SUMMARIES)


def _has_word(name: str, among: set[str]) -> bool:
    """In a short name. A question's whole wording may have any word."""
    found = words(name)
    return len(found) <= 4 and "?" not in name and not among.isdisjoint(found)


class Spellings:
    """A table's columns by their plain names. Those that start with `:` must be named exactly."""

    def __init__(self, columns: pd.Index) -> None:
        self.columns = columns
        self._exact = set(names := columns.tolist())
        self._plain = {plain(name): name for name in reversed(names) if name[:1] != ":"}

    def find(self, names: Iterable[str]) -> str | None:
        for name in names:
            if name in self._exact:
                return name
            if name[:1] != ":" and plain(name) and plain(name) in self._plain:
                return self._plain[plain(name)]
        return None


def find(columns: Iterable[str], names: Iterable[str]) -> str | None:
    """The column that bears the earliest of `names`, however either is spelled."""
    return Spellings(pd.Index(list(columns), dtype=object)).find(names)
