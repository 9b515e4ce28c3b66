"""The files that people have, as an answers table."""

from .dataset import read_answers, read_dataset, read_table
from .gold import read_gold
from .options import Options
from .reading import Dataset

__all__ = ["Dataset", "Options", "read_answers", "read_dataset", "read_gold", "read_table"]
