"""The files that people have, as an answers table."""

from .dataset import Dataset, read_answers, read_dataset, read_table
from .gold import read_gold
from .source import Options

__all__ = ["Dataset", "Options", "read_answers", "read_dataset", "read_gold", "read_table"]
