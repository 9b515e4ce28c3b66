"""Answers table in; labels and worker estimates out.

Names load on first use, so that no caller pays for a library it does not need.
"""

from importlib import import_module
from typing import Any

from .aggregators.methods import AGGREGATORS, OTHERS, WRAPPERS

_MODULES = {
    "analyze": "analysis",
    "Analysis": "analysis",
    "next_pairs": "kinds.pair.choosing",
    "read_answers": "readers",
    "read_gold": "readers",
    "BehaviorClassifier": "intervention.classifier",
    "compare_variants": "intervention.burden",
    "worker_features": "intervention.features",
} | {
    name: f"aggregators.{module}"
    for module, name in (path.rsplit(".", 1) for path in (AGGREGATORS | WRAPPERS | OTHERS).values())
}

__all__ = list(_MODULES)


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f".{_MODULES[name]}", __name__), name)
