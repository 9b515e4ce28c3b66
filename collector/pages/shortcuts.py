"""Which key chooses which answer on a task page."""

import re
from collections.abc import Sequence
from string import ascii_lowercase

from crowdtell.schema.kinds import Question

DIGITS = "1234567890"
LEADING_NUMBER = re.compile(r"-?[0-9]{1,3}(?![0-9]|[.,][0-9])")  # "4", or "4 - Agree"


def shortcuts(questions: Sequence[Question]) -> dict[str, dict[str, str]]:
    """By question and label. A label that is a number is chosen by typing that number.

    Where a page has such labels, or a field for a number, digits choose nothing else.
    """
    keys = {question.name: _own_numbers(question.options) for question in questions}
    numeric = any(keys.values()) or any(q.scored and not q.options for q in questions)
    spare = iter(ascii_lowercase if numeric else DIGITS + ascii_lowercase)
    for question in questions:
        own = keys[question.name]
        own |= zip([label for label in question.options if label not in own], spare, strict=False)
    return keys


def _own_numbers(labels: Sequence[str]) -> dict[str, str]:
    found = {label: match[0] for label in labels if (match := LEADING_NUMBER.match(label))}
    return found if len(set(found.values())) == len(found) else {}
