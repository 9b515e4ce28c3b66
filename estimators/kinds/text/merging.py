"""The sentence that is nearest to all of a task's answers."""

import numpy as np
from rapidfuzz.distance import Levenshtein

from ...aggregators.text.voting import distances, medoid, vote

MOST_WORDS = 80  # beyond which the search costs too much, and a plain vote comes close to it
MOST_SENTENCES = 12


def median_sentence(sentences: list[str], weights: np.ndarray, word_cost: float) -> str:
    """The weighted median string (Kohonen, 1985), which has the fewest expected word errors.

    From the medoid, it takes whichever word or phrase of another answer helps most, until none
    does. `weights` add up to 1, and each word costs `word_cost` besides.
    """
    if weights.max() > 0.5 + abs(word_cost) / 2:
        return sentences[weights.argmax()]
    heaviest = np.argsort(-weights.round(9), kind="stable")[:MOST_SENTENCES]
    sentences, weights = [sentences[at] for at in heaviest], weights[heaviest]
    weights = weights / weights.sum()
    best = medoid(sentences, weights)
    if len(best) > MOST_WORDS:
        return vote(sentences, weights)
    for _ in range(MOST_WORDS):
        candidates = _neighbors(best, sentences)
        costs = distances(candidates, sentences) @ weights
        costs += word_cost * np.fromiter(map(len, candidates), float)
        winner = costs.round(9).argmin()
        if winner == 0:
            break
        best = candidates[winner]
    return best


def _neighbors(best: str, sentences: list[str]) -> list[str]:
    """Itself, and then itself with one word or one phrase as another sentence has it."""
    found = {best: None}
    for sentence in sentences:
        edits = Levenshtein.editops(best, sentence)
        for each in edits:
            word, at = "" if each.tag == "delete" else sentence[each.dest_pos], each.src_pos
            found[best[:at] + word + best[at + (each.tag != "insert") :]] = None
        for edit, start, end, source, source_end in edits.as_opcodes().as_list():
            if edit != "equal":
                found[best[:start] + sentence[source:source_end] + best[end:]] = None
    return [sentence for sentence in found if sentence]
