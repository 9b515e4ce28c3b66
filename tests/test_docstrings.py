"""Every public function and class explains itself, with an example that runs."""

import doctest
import inspect
import re

import pytest

from crowdtell import collector, estimators, schema, simulator
from crowdtell.outputs.results import write_results
from crowdtell.simulator.browser import play

PARTS = (collector, estimators, schema, simulator)
EXPORTED = [getattr(part, name) for part in PARTS for name in part.__all__]
PUBLIC = [*filter(callable, EXPORTED), play, write_results]

pytestmark = pytest.mark.parametrize("public", PUBLIC, ids=lambda public: public.__name__)


def test_the_docstring_names_the_parameters_and_the_result(public):
    prose = (public.__doc__ or "").partition(">>>")[0]
    function = public.__init__ if inspect.isclass(public) else public
    parameters = inspect.signature(function).parameters if inspect.isfunction(function) else []
    assert set(parameters) - {"self"} <= set(re.findall(r"\w+", prose))
    assert inspect.isclass(public) or "Returns" in prose


def test_the_example_runs_by_itself(public, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    example = doctest.DocTestParser().get_doctest(public.__doc__ or "", {}, public.__name__, "", 0)
    outcome = doctest.DocTestRunner(verbose=False).run(example)
    assert outcome.attempted, "the docstring has no example"
    assert not outcome.failed
