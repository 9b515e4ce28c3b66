"""Workers judged by behavior alone, and what an intervention costs them.

After Matsuda, Suzuki and Nakamura, "Improving the accuracy of crowd worker quality estimation by
task intervention".
"""

from .burden import Burden, compare_variants
from .classifier import BehaviorClassifier
from .features import worker_features

__all__ = ["BehaviorClassifier", "Burden", "compare_variants", "worker_features"]
