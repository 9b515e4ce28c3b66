"""One reader for each platform's export.

A reader is a module with two functions of a `Source`. `recognizes` says whether the file is its
own. `read` describes it in `source.layout` and returns a row for each answer: `task`, `worker`
and `label` as text, with a multi-select as a JSON list, and any other column of the answers table.
With `READS_FILES_TOGETHER`, several files reach it as one table, with their names in `:file`.
"""

from importlib import import_module
from types import ModuleType

import pandas as pd

from ..cells import all_text
from ..source import Source

# The first to recognize a file reads it.
PLATFORMS = [
    import_module(f".{name}", __name__)
    for name in (
        "hidden_field",
        "mturk",
        "toloka",
        "crowdflower",
        "label_studio",
        "zooniverse",
        "jspsych",
        "qualtrics",
        "gorilla",
        "prodigy",
        "argilla",
        "potato",
        "doccano",
    )
]


def find_platform(source: Source) -> ModuleType | None:
    """None too where the user has described the layout."""
    if source.options.wide or source.options.listed("unnest"):
        return None
    return next((platform for platform in PLATFORMS if platform.recognizes(source)), None)


def read_export(source: Source, platform: ModuleType) -> pd.DataFrame:
    source.table, source.platform = all_text(source.table), True
    # Rows of headers that lie below the first are for their reader to take off.
    if not getattr(platform, "HAS_MORE_HEADERS", False):
        source.keep_rows()
    return platform.read(source)
