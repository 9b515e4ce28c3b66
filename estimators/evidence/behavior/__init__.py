"""The link from behavior to reliability, learned from the job itself."""

from .columns import read_behaviors
from .features import Behaviors
from .link import Effect, Link, learn_link

__all__ = ["Behaviors", "Effect", "Link", "learn_link", "read_behaviors"]
