"""One reader for each platform's export.

A reader is a module with two functions of a `Source`. `recognizes` says whether the file is its
own. `read` describes it in `source.layout` and returns a row for each answer: `task`, `worker`
and `label` as text, with a multi-select as a JSON list, and any other column of the answers table.
"""

from importlib import import_module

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
    )
]
