"""The files that people have, as an answers table."""

from .gold import read_gold
from .job import Job, read_answers, read_job, read_table
from .source import Options

__all__ = ["Job", "Options", "read_answers", "read_gold", "read_job", "read_table"]
