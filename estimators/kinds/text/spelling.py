"""A merged sentence as readable text, with the case and punctuation that workers gave its words."""

from collections import defaultdict
from collections.abc import Sequence

from rapidfuzz.distance import Levenshtein

from .words import split

ELSEWHERE = 1e-3  # the weight of a spelling from another place in a text, or beside other words


def write_out(
    merged: str, sentences: Sequence[str], texts: Sequence[str], weights: Sequence[float]
) -> str:
    """Each word's case, and what stands between two words, is voted on by those who have them."""
    votes: list[dict[str, float]] = [defaultdict(float) for _ in range(2 * len(merged) + 1)]
    parts = [split(text) for text in texts]
    for sentence, own, weight in zip(sentences, parts, weights, strict=True):
        votes[0][own[0]] += weight * ELSEWHERE
        votes[-1][own[-1]] += weight * ELSEWHERE
        for at, source, size in Levenshtein.editops(merged, sentence).as_matching_blocks()[:-1]:
            run = own[2 * source : 2 * (source + size) + 1]
            starts = at == 0, source == 0
            ends = at + size == len(merged), source + size == len(sentence)
            shares = [weight] * len(run)
            shares[0], shares[-1] = _at_an_end(*starts) * weight, _at_an_end(*ends) * weight
            if starts[0] != starts[1]:
                shares[1] *= ELSEWHERE
            for place, part, share in zip(votes[2 * at :], run, shares):  # noqa: B905
                if share:
                    place[part] += share
    for at, word in enumerate(merged):
        if not votes[2 * at + 1]:  # no answer has it at this place
            which = next(n for n, sentence in enumerate(sentences) if word in sentence)
            votes[2 * at + 1][parts[which][2 * sentences[which].index(word) + 1]] = 1
    gap = _between(parts[0])
    written = [max(place, key=place.__getitem__, default=gap) for place in votes]
    if sum(w for own, w in zip(parts, weights, strict=True) if own[1][:1].isupper()) > 0.5:
        written[1] = written[1][:1].upper() + written[1][1:]
    return "".join(written)


def _at_an_end(of_merged: bool, of_answer: bool) -> float:
    """How much the punctuation beside a run of words counts. A text's end is only for the end."""
    if of_merged != of_answer:
        return 0
    return 1 if of_merged else ELSEWHERE


def _between(parts: list[str]) -> str:
    """A space, unless this text does without."""
    gaps = parts[2:-1:2]
    return "" if 2 * gaps.count("") > len(gaps) else " "
