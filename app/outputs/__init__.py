"""The files that crowdtell writes."""

from .atomic import replacing
from .tables import write_table

__all__ = ["replacing", "write_table"]
