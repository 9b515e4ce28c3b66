"""Questions in which workers speak of their own answer, which cannot be wrong."""

import re

SELF_REPORT = re.compile(
    r"confidence|certainty|^(confident|(un)?sure(ness)?|(task.?)?difficulty)$"
    r"|how.?(sure|certain|confident)",
    re.I,
)
