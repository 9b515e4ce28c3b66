"""The aggregators by name. Importing this is instant, so that `--help` can list them."""

import re
from importlib import import_module
from typing import Any

from crowdtell.schema import InputError

AGGREGATORS = {
    "majority-vote": "single.majority_vote.MajorityVote",
    "dawid-skene": "single.dawid_skene.DawidSkene",
    "one-coin": "single.one_coin.OneCoinDawidSkene",
    "glad": "single.glad.GLAD",
    "mace": "single.mace.MACE",
}
WRAPPERS = {
    "binary-relevance": "multi.binary_relevance.BinaryRelevance",
    "label-powerset": "multi.label_powerset.LabelPowerset",
    "rakel": "multi.rakel.RAkEL",
}
# Those of other kinds, which `--method` does not name.
OTHERS = {
    "bradley-terry": "pair.bradley_terry.BradleyTerry",
    "noisy-bradley-terry": "pair.noisy_bradley_terry.NoisyBradleyTerry",
    "rover": "text.rover.ROVER",
}
SHORT = {"mv": "majority-vote", "majority": "majority-vote", "ds": "dawid-skene"}

METHOD_HELP = (
    f"{', '.join(AGGREGATORS)}; for multi-select also {', '.join(WRAPPERS)}, "
    "alone or before one of those, as in rakel-glad"
)


def method_name(method: str) -> str:
    """The usual spelling of a method: `RAkEL_DS` gives `rakel-dawid-skene`."""
    return "-".join(filter(None, _parse(method)))


def make_aggregator(method: str, multi: bool = False) -> Any:
    """A new estimator for a single-choice question, or for a multi-select one.

    Every name serves both, as a job may ask both: `glad` fits a multi-select label by label,
    and `rakel-glad` fits a single choice with GLAD.
    """
    wrapper, base = _parse(method)
    if not (multi or wrapper):
        return _load(AGGREGATORS[base])()
    model = _load(WRAPPERS[wrapper or "binary-relevance"])()
    model.base_aggregator = _load(AGGREGATORS[base])() if base else model.default_base()
    return model if multi else model.base_aggregator


def _parse(method: str) -> tuple[str, str]:
    """The wrapper and the aggregator that a name holds; either may be empty."""
    bases = _spellings(AGGREGATORS) | SHORT
    letters = _letters(method)
    for prefix, wrapper in _spellings(WRAPPERS).items():
        for suffix, base in bases.items():
            if letters and letters == prefix + suffix:
                return wrapper, base
    raise InputError(f"there is no method named {method!r}; choose from {METHOD_HELP}")


def _spellings(paths: dict[str, str]) -> dict[str, str]:
    classes = {_letters(path.rpartition(".")[2]): name for name, path in paths.items()}
    return {"": ""} | classes | {_letters(name): name for name in paths}


def _letters(name: str) -> str:
    return re.sub(r"[\W_]", "", name).lower()


def _load(path: str) -> Any:
    module, _, name = path.rpartition(".")
    return getattr(import_module(f".{module}", __package__), name)
