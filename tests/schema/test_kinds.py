"""One contract for every kind of question."""

import subprocess
import sys

import msgspec
import pytest

from crowdtell.schema import InputError
from crowdtell.schema.cells import write_cell
from crowdtell.schema.events import Answer
from crowdtell.schema.kinds import HOSTED_KINDS, Multi, Pair, Rating, Single, Text, is_report

LABELS = ["Food", "a, b", "x|y"]
# A question, forms that answer it, and forms that do not.
EXAMPLES = {
    "single": (Single(labels=LABELS), [["Food"], ["a, b"]], [[], ["food"], ["Food", "x|y"]]),
    "multi": (Multi(labels=LABELS), [[], ["a, b"], ["x|y", "Food"]], [["no"], ["Food", "Food"]]),
    "scale": (
        Rating(labels=["Poor", "Fair", "Good"]),
        [["Poor"], ["Good"]],
        [[], ["2"], ["Poor", "Fair"]],
    ),
    "number": (
        Rating(range=(-5, 100)),
        [["-5"], ["0"], ["99.5"]],
        [[], [""], ["101"], ["nan"], ["1_0"], ["٣"], ["1", "2"]],
    ),
    "pair": (Pair(tie=False), [["left"], ["right"]], [[], ["tie"], ["A"], ["left", "right"]]),
    "text": (Text(), [["Any words"]], [[], [" \r\n"], ["one", "two"], ["x" * 20_001]]),
}
every_kind = pytest.mark.parametrize(("question", "valid", "invalid"), EXAMPLES.values())


def test_every_kind_has_an_example():
    assert {question.kind for question, *_ in EXAMPLES.values()} >= set(HOSTED_KINDS)


@every_kind
def test_an_answer_is_the_same_in_a_form_an_event_and_a_cell(question, valid, invalid):
    for form in valid:
        label = question.read(form)
        assert question.accepts(label)
        answer = question.answer(label)
        assert msgspec.json.decode(msgspec.json.encode(answer), type=Answer) == answer
        assert question.is_right(label, question.parse_gold(write_cell(label)))
        assert question.compares or all(value in question.write(label) for value in form)


@every_kind
def test_what_its_field_cannot_give_is_refused(question, valid, invalid):
    assert [question.read(form) for form in invalid] == [None] * len(invalid)
    label = question.read(valid[-1])
    assert not question.accepts([label] if isinstance(label, str) else label[0])
    with pytest.raises(InputError):
        question.parse_gold("?" * 20_001)


@every_kind
def test_settings_are_checked_and_survive_being_stored(question, valid, invalid):
    question.check()
    with pytest.raises(ValueError, match="one word"):
        msgspec.structs.replace(question, name="two words").check()
    assert msgspec.json.decode(msgspec.json.encode(question), type=type(question)) == question
    assert is_report(question.not_displayed)


def test_the_kinds_load_no_data_library():
    code = "import sys, crowdtell.schema.kinds; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
