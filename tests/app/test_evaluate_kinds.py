"""The comparison of methods scores exact labels, which means nothing for some kinds."""

import pytest

from crowdtell.experiments.crowds import read_crowd
from crowdtell.schema import InputError
from crowdtell.simulator import simulate


@pytest.mark.parametrize("preset", ["pairs", "transcripts", "ratings"])
def test_other_kinds_are_refused(preset, tmp_path):
    job = simulate(preset, tasks=30)
    job.answers.to_csv(tmp_path / "answers.csv", index=False)
    truth = job.truth + 0.25 if preset == "ratings" else job.truth
    truth.to_csv(tmp_path / "truth.csv")
    with pytest.raises(InputError, match="choose among labels"):
        read_crowd([tmp_path / "answers.csv"], tmp_path / "truth.csv")
