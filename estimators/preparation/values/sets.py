"""Cells that join several labels, as `a|b` and `["a", "b"]` do."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping

from crowdtell.schema.cells import parse_list

BAR = "|"
COMMA = ","
CAPITALIZED = ", A"  # where options start with capitals, `Arts, crafts` is one of them
INSEPARABLE_AFTER = 8  # answers

# A comma in brackets belongs to its label.
_BETWEEN_COMMAS = {
    COMMA: re.compile(r"(?:\([^()]*\)|[^,])++"),
    CAPITALIZED: re.compile(r"(?:\([^()]*\)|[^,]|,(?= [a-z]))++"),
}


def find_separator(distinct: Iterable[str], declared: bool = False) -> str | None:
    """What joins the labels in these cells. `declared` says that something does."""
    cells = {cell.strip() for cell in distinct} - {""}
    capitals = sum(cell[0].isupper() for cell in cells)
    comma = CAPITALIZED if capitals >= 0.9 * len(cells) else COMMA
    whole = {cell.casefold() for cell in cells}
    lists = {cell for cell in cells if parse_list(cell) is not None}
    bare = {cell for cell in cells - lists if BAR not in cell}
    # The one that explains the most cells, so that a stray bar does not outrank all the commas.
    explained = {BAR: len(cells - bare)}
    for separator in (";", "\n", comma):
        split = ([part.casefold() for part in _parts(cell, separator)] for cell in bare)
        joined = [parts for parts in split if len(parts) > 1]
        if joined and _are_sets(joined, whole, separator, declared):
            explained[separator] = len(joined)
    best = max(explained, key=explained.__getitem__)
    return best if explained[best] or declared else None


def read_set(cell: str, separator: str) -> list[str]:
    return sorted(set(_parts(cell, separator)))


def is_joined(cell: str, separator: str) -> bool:
    return parse_list(cell) is not None or len(_parts(cell, separator)) > 1


def inseparable(counts: Mapping[str, int], separator: str) -> bool:
    """Whether the parts, as of `A|B testing`, are often given and never in another combination."""
    if any(parse_list(cell) is not None for cell in counts):
        return False
    parts = {cell: tuple(_parts(cell.casefold(), separator)) for cell in counts}
    joined = sum(times for cell, times in counts.items() if len(parts[cell]) > 1)
    combinations = Counter(part for each in set(parts.values()) for part in each)
    return joined >= INSEPARABLE_AFTER and max(combinations.values()) == 1


def _parts(cell: str, separator: str) -> list[str]:
    parts = parse_list(cell)
    if parts is None:
        pattern = _BETWEEN_COMMAS.get(separator)
        parts = pattern.findall(cell) if pattern else cell.split(separator)
    return [part.strip() for part in parts if part.strip()]


def _are_sets(joined: list[list[str]], whole: set[str], separator: str, declared: bool) -> bool:
    """A label may hold a separator itself, as `Yes, clearly` does. Options recur on their own."""
    leading = {parts[0] for parts in joined}
    following = {part for parts in joined for part in parts[1:]}
    recurring = following & (leading | whole)
    if separator in _BETWEEN_COMMAS:
        decimals = all(part.isdigit() for part in following) and max(map(len, joined)) == 2
        plausible = len(recurring) >= 0.6 * len(following) and (len(joined) > 1 or leading <= whole)
        return plausible and (declared or not decimals)
    tight = separator == ";" and not any(re.search(r"; |&#?\w+;", cell) for cell in whole)
    return declared or tight or len(recurring) >= 0.3 * len(following)
