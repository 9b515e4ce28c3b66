import subprocess
import sys

import pytest

from crowdtell.estimators import analyze
from crowdtell.estimators.aggregators.methods import (
    AGGREGATORS,
    WRAPPERS,
    make_aggregator,
    method_name,
)
from crowdtell.schema import InputError


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        ("GLAD", "glad"),
        ("DawidSkene", "dawid-skene"),
        ("OneCoinDawidSkene", "one-coin"),
        (" majority_vote", "majority-vote"),
        ("RAkEL-DS", "rakel-dawid-skene"),
        ("LabelPowerset(MV)", "label-powerset-majority-vote"),
    ],
)
def test_names_are_read_as_people_type_them(typed, name):
    assert method_name(typed) == name


@pytest.mark.parametrize("typed", ["", "gladd", "glad-rakel", "rakel-rakel"])
def test_an_unknown_name_lists_the_known_ones(typed):
    with pytest.raises(InputError, match="choose from majority-vote, dawid-skene"):
        method_name(typed)


def test_every_name_serves_both_kinds_of_question():
    assert repr(make_aggregator("mace", multi=True)) == "BinaryRelevance(base_aggregator=MACE())"
    assert repr(make_aggregator("rakel", multi=True)) == "RAkEL(base_aggregator=GLAD())"
    assert repr(make_aggregator("rakel-mace")) == "MACE()"


@pytest.mark.parametrize("method", [*AGGREGATORS, *WRAPPERS, "rakel-dawid-skene"])
def test_analyze_reaches_every_method(method, choices, sets):
    multi = method not in AGGREGATORS
    answers, _ = sets() if multi else choices()
    expected = make_aggregator(method, multi).fit_predict(answers)
    assert analyze(answers, method=method).labels["label"].to_dict() == expected.to_dict()


def test_listing_the_names_loads_no_heavy_library():
    code = "import sys, crowdtell.commands.evaluate; print({'numpy', 'pandas'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
