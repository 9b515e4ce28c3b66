"""A folder of results is one run's, whole."""

import os
from pathlib import Path

import pandas as pd
import pytest

from crowdtell.estimators import analyze
from crowdtell.estimators.preparation.narrowing import narrow_types
from crowdtell.estimators.readers import Options, read_dataset
from crowdtell.outputs.results import write_results
from crowdtell.outputs.tables import write_table
from crowdtell.simulator import simulate


def snapshot(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize("name", ["report.html", "labels.csv", "approve.txt", "results.xlsx"])
def test_if_one_file_cannot_be_replaced_none_is(tmp_path, monkeypatch, name):
    old, new = (analyze(simulate("demo", seed, tasks=20).answers) for seed in (0, 1))
    write_results(old, tmp_path, xlsx=True)
    (tmp_path / "workers.csv").write_text("my own notes")
    (tmp_path / "summary.json").unlink()
    before = snapshot(tmp_path)

    def held_open(change):
        def attempt(*paths, **options):
            if name in {Path(path).name for path in paths}:
                raise PermissionError(13, "Access is denied")
            return change(*paths, **options)

        return attempt

    with monkeypatch.context() as patch:
        patch.setattr(os, "replace", held_open(os.replace))
        patch.setattr(os, "unlink", held_open(os.unlink))
        with pytest.raises(PermissionError, match=f"{name}.*close it"):
            write_results(new, tmp_path)
    assert snapshot(tmp_path) == before
    write_results(new, tmp_path)
    assert (tmp_path / "workers.kept-1.csv").read_text() == "my own notes"
    assert not [*tmp_path.glob("*.xlsx"), *tmp_path.rglob("*.tmp")]


def test_each_audit_row_holds_the_input_that_its_question_is_about(tmp_path):
    header = [f"{side}.word_{n}" for side in ("Input", "Answer") for n in range(5)]
    rows = [
        [f"h{hit}", worker, *(f"word {hit}{n}" for n in range(5)), *(["yes", "no"] * 3)[hit:][:5]]
        for hit in range(2)
        for worker in "abc"
    ]
    pd.DataFrame(rows, columns=["HITId", "WorkerId", *header]).to_csv(tmp_path / "batch.csv")
    dataset = read_dataset([tmp_path / "batch.csv"], Options())
    write_results(analyze(dataset.answers), tmp_path, dataset=dataset)
    sheet = pd.read_csv(tmp_path / "audit.csv")
    assert len(sheet) == 10
    for row in sheet.itertuples():
        assert f"{row.question}: word {row.task[-1]}{row.question[-1]}" in row.content


@pytest.mark.parametrize("preset", ["demo", "films", "pairs", "ratings", "survey", "transcripts"])
def test_narrow_types_change_no_output(tmp_path, preset):
    crowd = simulate(preset, tasks=30, workers=40)
    write_table(pd.concat([crowd.answers, crowd.answers.head(3)]), tmp_path / "answers.csv")
    outputs = []
    for name in ("wide", "narrow"):
        answers = read_dataset([tmp_path / "answers.csv"], Options()).answers
        if name == "narrow":
            narrow_types(answers)
        write_results(analyze(answers, crowd.truth.head(5)), tmp_path / name)
        outputs.append({path.name: data for path, data in snapshot(tmp_path / name).items()})
    assert outputs[0] == outputs[1]
