"""Prolific's export decides whose submission is approved, and whose answers count."""

from pathlib import Path

import pandas as pd
import pytest
from click.testing import CliRunner

from crowdtell.cli import main
from crowdtell.estimators import read_answers

STATUSES = [
    "AWAITING REVIEW",
    "awaiting_review",
    "APPROVED",
    "PARTIALLY APPROVED",
    "RETURNED",
    "TIMED-OUT",
    "ACTIVE",
    "RESERVED",
    "SCREENED OUT",
    "REJECTED",
]
HEADER = "Submission id,Participant id,Status,Time taken\n"


@pytest.fixture(autouse=True)
def study(tmp_path, monkeypatch):
    """A participant of each status, and each has answered."""
    monkeypatch.chdir(tmp_path)
    rows = (f"t{task},p{n},{'ab'[task % 2]}\n" for task in range(4) for n in range(len(STATUSES)))
    Path("answers.csv").write_text("task,worker,label\n" + "".join(rows))
    rows = (f"s{n},p{n},{status},9\n" for n, status in enumerate(STATUSES))
    Path("prolific.csv").write_text(HEADER + "".join(rows))


def analyze(*more):
    run = CliRunner().invoke(main, ["analyze", "answers.csv", "prolific.csv", *more])
    assert run.exit_code == 0, run.output
    return run.output


def approved():
    return Path("results/prolific/approve.txt").read_text().split()


def test_only_submissions_that_await_review_are_approved():
    assert "2 submissions awaiting review, and not the others: 1 active, 1 approved" in analyze()
    assert approved() == ["s0", "s1"]


def test_a_submission_that_another_export_shows_as_settled_is_not_approved():
    Path("later.csv").write_text(f"{HEADER}s0,p0,REJECTED,9\ns1,p1,AWAITING REVIEW,9\n")
    analyze("later.csv")
    assert approved() == ["s1"]


def workers():
    return set(pd.read_csv("results/workers.csv")["worker"])


def test_the_answers_of_those_who_withdrew_are_left_out_unless_asked_for():
    assert "Left out 4 answers from 1 participant who returned the study" in analyze()
    assert workers() == {f"p{n}" for n in range(len(STATUSES))} - {"p4"}
    assert "p4" not in set(read_answers("answers.csv", "prolific.csv")["worker"])
    assert "Left out" not in analyze("--keep-withdrawn")
    assert "p4" in workers()


def test_a_later_export_tells_who_has_since_finished_or_withdrawn():
    rows = "s0,p0,RETURNED,9\ns6,p6,AWAITING REVIEW,9\ns44,p4,AWAITING REVIEW,9\n"
    Path("later.csv").write_text(HEADER + rows)
    analyze("later.csv")
    assert approved() == ["s1", "s44", "s6"]
    assert {"p0", "p4"} & workers() == {"p4"}  # who came back and finished
