"""Which kind each question is, and what a kind needs done to its cells."""

from .from_files import settle_file_kinds
from .groups import DECLARED, NAMES, ONE_CHOICE, Named, kinds_of_scales
from .inference import is_free_text
from .settling import settle_kinds
from .text import find_comments

__all__ = [
    "DECLARED",
    "NAMES",
    "ONE_CHOICE",
    "Named",
    "find_comments",
    "is_free_text",
    "kinds_of_scales",
    "settle_file_kinds",
    "settle_kinds",
]
