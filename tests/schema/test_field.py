import pytest

from crowdtell.schema import InputError, reduce_events
from crowdtell.schema.field import read_fields

PAGE = '{"id":"p","worker":"ann","origin":1800000000000}'
ANSWERS = '["answers",[{"question":"label","kind":"single","label":"a\\u007cb"}]]'
PAIRS = f'[["type","show"],["task","t1"],["type","submit"],{ANSWERS},["type","lost"],["count",1]]'
FULL = f"crowdtell1:[[{PAGE},{PAIRS},[[0,100,0,1],[1,2500,2,1,3]]]]"
SHED = f"crowdtell1:[[{PAGE},{PAIRS},[[0,100,4,1,5],[1,2500,2,1,3]]]]"


@pytest.mark.parametrize("fields", [[f" {FULL}\n"], [FULL, SHED], [SHED, FULL, FULL]])
def test_overlapping_fields_give_each_answer_once_and_at_its_fullest(fields):
    [row] = reduce_events(read_fields(fields))
    assert (row.label, row.seconds, row.repeats, row.lost_events) == ("a|b", 2.5, 0, 0)


@pytest.mark.parametrize(
    "field",
    [
        FULL[:-9],
        FULL.replace("2,1,3]", "2,1,99]"),
        FULL.replace("[0,100,0,1]", "[0]"),
        FULL.replace("show", "dance"),
        FULL.replace('"t1"', "[" * 5000),
    ],
    ids=["cut off", "no such pair", "short row", "unknown type", "deep nesting"],
)
def test_a_damaged_field_is_refused_with_its_cause(field):
    with pytest.raises(InputError, match="cut off or altered"):
        read_fields([field])
