import re
from dataclasses import dataclass
from pathlib import Path

import pytest
from click.testing import CliRunner

from crowdtell.cli import main
from crowdtell.collector import Store
from crowdtell.server import running


@dataclass
class Hosted:
    link: str
    db: Path
    name: str

    def answers(self):
        with Store(self.db) as store:
            return list(store.answers(store.projects.named(self.name)))


@pytest.fixture(scope="module")
def db(tmp_path_factory):
    return tmp_path_factory.mktemp("store") / "crowdtell.db"


@pytest.fixture(scope="module")
def collector(db):
    with running(db) as collector:
        yield collector


@pytest.fixture
def create(tmp_path):
    """Host a job from files, through the command line."""

    def run(db, url, toml, *options, **files):
        for name, text in files.items():
            (tmp_path / f"{name}.csv").write_text(text, encoding="utf-8")
        (tmp_path / "job.toml").write_text(f'items = "items.csv"\n{toml}', encoding="utf-8")
        given = [f"--config={tmp_path / 'job.toml'}", f"--db={db}", f"--url={url}", *options]
        result = CliRunner().invoke(main, ["project", "create", tmp_path.name, *given])
        assert result.exit_code == 0, result.output
        return Hosted(re.search(r"http://\S+", result.output)[0], db, tmp_path.name)

    return run
