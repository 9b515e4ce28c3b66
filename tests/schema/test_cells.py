import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crowdtell.schema.cells import read_cell, split_labels, write_cell

TRICKY = st.text("'=+-@ \t1.a|;[]\"é", max_size=6)


@pytest.mark.parametrize("text", ["=1+1", "+cmd", "-2+3", "@SUM(A1)", "\t=1", " =1", "'=1"])
def test_text_that_a_spreadsheet_would_run_is_guarded(text):
    assert write_cell(text) == "'" + text


@pytest.mark.parametrize("text", ["-1", "+0.5", "-1e5", "007", "1234567890123456789", "'tis", "NA"])
def test_numbers_and_plain_text_are_verbatim(text):
    assert write_cell(text) == read_cell(text) == text


def test_sets_are_joined_by_bars_unless_a_label_has_one():
    assert [write_cell(x) for x in (["a", "b"], [], ["a|b", "c"])] == ["a|b", "", '["a|b", "c"]']


@settings(derandomize=True)
@given(TRICKY)
def test_any_text_reads_back(text):
    assert read_cell(write_cell(text)) == text


@settings(derandomize=True)
@given(st.lists(TRICKY.filter(str.strip), max_size=3))
def test_any_set_reads_back(labels):
    assert split_labels(read_cell(write_cell(labels))) == labels
