"""All that a job says of its workers, apart from their answers to questions of fact."""

from dataclasses import dataclass

import numpy as np

from .attention import Attention
from .behavior import Behaviors
from .history import History
from .looks import Looks


@dataclass(frozen=True)
class Signals:
    """`most_weight` is by answer: under 1 where several people may have copied one machine."""

    behaviors: Behaviors
    looks: Looks
    history: History
    attention: Attention
    most_weight: np.ndarray
