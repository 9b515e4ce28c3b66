"""Word by word voting (Fiscus, 1997), on sentences coded as one character for each word.

So coded, a sentence is a plain string, on which edit distances are several times quicker.
"""

import sys
from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence

import numpy as np
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cdist

PASSES = 2
MOST_CANDIDATES = 20  # for the medoid


class Vocabulary(dict[Hashable, str]):
    """Each word's character, given out on first use. Past a million words, some must share."""

    def __missing__(self, word: Hashable) -> str:
        self[word] = character = chr(len(self) % sys.maxunicode)
        return character

    def code(self, words: Iterable[Hashable]) -> str:
        return "".join(map(self.__getitem__, words))


def distances(some: Sequence[str], others: Sequence[str]) -> np.ndarray:
    return cdist(some, others, scorer=Levenshtein.distance, dtype=np.int32)


def medoid(sentences: Sequence[str], weights: np.ndarray) -> str:
    """The sentence that is nearest to the others."""
    heaviest = np.argsort(-weights.round(9), kind="stable")[:MOST_CANDIDATES]
    candidates = [sentences[at] for at in heaviest]
    return candidates[(distances(candidates, sentences) @ weights).round(9).argmin()]


def vote(sentences: Sequence[str], weights: np.ndarray) -> str:
    """Align all to the medoid, let each place vote, and do the same again with the result."""
    merged = medoid(sentences, weights)
    for _ in range(PASSES):
        # Word i has the place 2i + 1, and insertions go between. Only dissent is written down.
        dissent: dict[int, dict[str, float]] = defaultdict(lambda: defaultdict(float))
        for sentence, weight in zip(sentences, weights.tolist(), strict=True):
            own: dict[int, str] = defaultdict(str)
            for edit in Levenshtein.editops(merged, sentence):
                word = "" if edit.tag == "delete" else sentence[edit.dest_pos]
                own[2 * edit.src_pos + (edit.tag != "insert")] += word
            for place, words in own.items():
                dissent[place][words] += weight
        places, total = [""] * (2 * len(merged) + 1), weights.sum()
        places[1::2] = merged
        for place, votes in dissent.items():
            rival = max(votes, key=votes.__getitem__)
            if votes[rival] > total - sum(votes.values()) + 1e-9:
                places[place] = rival
        merged = "".join(places)
    return merged
