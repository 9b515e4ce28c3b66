"""Chatbot Arena's and MT-Bench's votes between two models, whose columns are no questions."""

import pandas as pd

from crowdtell.schema import InputError

from ..source import Source


def recognizes(source: Source) -> bool:
    return source.has("model_a", "model_b") and not source.options.listed("label")


def read(source: Source) -> pd.DataFrame:
    raise InputError(
        "this file compares 'model_a' with 'model_b' in each row, and crowdtell does not read "
        "comparisons in this layout"
    )
