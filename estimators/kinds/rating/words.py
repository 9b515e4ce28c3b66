"""The order of the usual English scales, from "strongly disagree" to "extremely useful"."""

import re
from collections.abc import Iterable

NO_RATING = re.compile(
    r"(i )?(don ?t|do not) know|dk|(i ?m )?(not sure|unsure)|n ?a|not applicable|does not apply"
    r"|no (opinion|answer)|(can ?t|cannot|unable to) (say|tell|judge|decide|rate)"
    r"|(i )?prefer not to (say|answer)|skip(ped)?|not displayed|"
)
MIDDLE = re.compile(r"neither .* n?or .*|neutral|undecided|mixed|about the same|no change")
# Scales whose points are different words. Points that share a place are never in one scale.
WORD_SCALES = (
    "never, almost never|very rarely, rarely|seldom, occasionally, sometimes|some of the time,"
    " about half the time, often|frequently, usually|very often|very frequently|most of the time,"
    " almost always, always|all of the time",
    "terrible|awful, very poor|very bad, poor|bad, below average, fair, average|ok|okay|neutral"
    "|acceptable, above average, good, very good, great, excellent, perfect|outstanding",
    "none|not at all|none at all, minimal|very little, mild|a little|a little bit|slightly,"
    " somewhat|some, moderate|moderately|a moderate amount, quite a bit|a lot|severe|very,"
    " very much|very severe|a great deal, extreme|extremely|completely",
    "not at all, several days, more than half the days, nearly every day",
    "very low, low, medium|moderate|average|neutral, high, very high",
)
OPPOSITES = {
    "negative": "positive",
    "difficult": "easy",
    "hard": "easy",
    "bad": "good",
    "worse": "better",
    "false": "true",
    "oppose": "support",
    "low": "high",
    "not": "yes",
    "no": "yes",
}
# Weakest first. The empty one is the plain word.
DEGREES = (
    "not at all, not very|not so, slightly|a little|a bit|mildly, somewhat|probably|tend to,"
    " moderately|fairly, , quite|mostly, very|strongly|much|highly|definitely,"
    " extremely|completely|totally"
)


def plain(label: object) -> str:
    """Lower case, without punctuation."""
    return " ".join(re.findall(r"\w+", str(label).casefold()))


def order_words(labels: Iterable[object]) -> dict[str, int] | None:
    """A place for each label, by its `plain` form, if they are all points of one scale."""
    texts = {plain(label) for label in labels}
    for places in (*map(_places, WORD_SCALES), _by_degree(texts)):
        if texts <= places.keys() and len({places[text] for text in texts}) == len(texts):
            return {text: places[text] for text in texts}
    return None


def _places(scale: str) -> dict[str, int]:
    steps = scale.split(",")
    return {word.strip(): place for place, step in enumerate(steps) for word in step.split("|")}


def _by_degree(texts: set[str]) -> dict[str, int]:
    """One quality in several degrees, perhaps with its opposite and a middle."""
    degrees = _places(DEGREES)
    words = "|".join(sorted(filter(None, degrees), key=len, reverse=True))
    parts = {}
    for text in texts:
        if not MIDDLE.fullmatch(text):
            degree = re.search(rf"^(?:{words})(?= )|(?<= )(?:{words})$|$", text)
            assert degree
            parts[text] = degrees[degree[0]] + 1, text.replace(degree[0], "", 1).strip()
    qualities = {quality for _, quality in parts.values()}
    for high in qualities:
        lows = {f"{prefix}{high}" for prefix in ("dis", "un", "in", "im", "ir", "not ")}
        if all(other in lows or OPPOSITES.get(other) == high for other in qualities - {high}):
            signed = {text: size if own == high else -size for text, (size, own) in parts.items()}
            return dict.fromkeys(texts, 0) | signed
    return {}
