"""Language models and other programs that answered beside people."""

from ...machines import Machines, find_machines
from .panel import Panel
from .replacement import EPSILON
from .table import NO_MACHINES, describe_machines

__all__ = ["EPSILON", "NO_MACHINES", "Machines", "Panel", "describe_machines", "find_machines"]
