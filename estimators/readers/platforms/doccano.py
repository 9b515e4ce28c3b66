"""doccano's export: a file for each member, who is named only by the file."""

import json

import pandas as pd

from crowdtell.schema import InputError
from crowdtell.schema.cells import split_labels

from ..cells import TEXT
from ..layouts.fields import submissions
from ..names import USUAL
from ..options import FILE
from ..source import Source

READS_FILES_TOGETHER = True


def recognizes(source: Source) -> bool:
    if not (source.has("id", "label") and source.find("text", "data", "filename")):
        return False
    if source.find(*USUAL["worker"]) or source.options.listed("label"):
        return False
    # Older versions have no comments.
    listed = source.own_name and source.cells("label").str.startswith("[").all()
    return "Comments" in source.table or bool(listed)


def read(source: Source) -> pd.DataFrame:
    source.skip(source.cells("label").isin(["", "[]"]), "that a member did not label")
    cells = source.cells("label")
    if cells.str.startswith(("[[", "[{")).any():
        raise InputError("this doccano export has marked spans; crowdtell compares choices")
    sets = {cell: split_labels(cell, source.options.separator or "#") for cell in cells.unique()}
    join = json.dumps if any(len(own) > 1 for own in sets.values()) else "".join
    labels = cells.map({cell: join(own) for cell, own in sets.items()}).astype(TEXT)
    source.layout = "a doccano export, worker from the name of the file"
    return submissions(source, "id", source.named(FILE)).assign(label=labels)
