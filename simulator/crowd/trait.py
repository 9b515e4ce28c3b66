"""How a kind reads workers' traits."""

from collections.abc import Callable

import numpy as np

Trait = Callable[[str], np.ndarray]  # a trait's value for the worker of each answer
