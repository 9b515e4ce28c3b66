"""Answers table in; labels and worker estimates out.

Names load on first use, so that no caller pays for a library it does not need.
"""

from importlib import import_module
from typing import Any

_MODULES = {
    "analyze": "analysis",
    "Analysis": "analysis",
    "read_answers": "readers",
    "MajorityVote": "labels",
    "DawidSkene": "labels",
    "OneCoinDawidSkene": "labels",
    "GLAD": "labels",
    "MACE": "labels",
    "BinaryRelevance": "multilabel",
    "LabelPowerset": "multilabel",
    "RAkEL": "multilabel",
    "BehaviorClassifier": "workers",
    "compare_variants": "workers",
    "worker_features": "workers",
}

__all__ = list(_MODULES)


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f".{_MODULES[name]}", __name__), name)
