"""Texts as words, apart from their case and punctuation."""

import re
import unicodedata
from collections.abc import Iterable
from functools import cache

from ...aggregators.text.voting import Vocabulary

# Thai and Lao, Tibetan, Myanmar, Khmer, kana and Han: with no spaces, a character is the unit.
UNSPACED = (
    "\u0e00-\u0fff\u1000-\u109f\u1780-\u17ff\u3005-\u3007\u3040-\u30ff\u3400-\u9fff"
    "\uf900-\ufaff\uff66-\uff9f\U00020000-\U000323af"
)
NUMBER = r"(?<!\w)-?\d+(?:[.,:/]\d+)+|(?<![\w-])-\d+"
ASCII_WORD = re.compile(rf"({NUMBER}|[a-zA-Z0-9]+(?:'[a-zA-Z0-9]+)*)")


class Texts:
    """Distinct texts, and for each its `sentence`: a character for each of its words."""

    def __init__(self, texts: Iterable[object]) -> None:
        self.texts, self._vocabulary = list(map(str, texts)), Vocabulary()
        self.sentences = [self._vocabulary.code(words(text)) for text in self.texts]


def split(text: str) -> list[str]:
    """Words at the odd places, and around them what lies between. Bare symbols are one word."""
    text = text.strip()
    parts = (ASCII_WORD if text.isascii() else _word()).split(text)
    return parts if len(parts) > 1 else ["", text, ""]


def words(text: str) -> list[str]:
    """In the form in which they are compared."""
    if text.isascii():
        return split(text.lower())[1::2]
    found = split(text)[1::2]
    return [unicodedata.normalize("NFKC", word).casefold().replace("’", "'") for word in found]


@cache
def _word() -> re.Pattern:
    """Python's `\\w` leaves out combining marks, which are the vowels of many scripts."""
    characters = map(chr, range(0x300, 0x20000))
    marks = "".join(x for x in characters if unicodedata.category(x)[0] == "M")
    marks += "\u200c\u200d\uff9e\uff9f"
    run = rf"(?:[^\W_{UNSPACED}][{marks}]*)+"
    return re.compile(rf"({NUMBER}|(?=\w)[{UNSPACED}][{marks}]*|{run}(?:['’]{run})*)")
