import re
from dataclasses import dataclass
from pathlib import Path

import pytest
from click.testing import CliRunner

from crowdtell.cli import main
from crowdtell.collector import Store
from crowdtell.server import running

AXE = Path(__file__).parents[2] / "node_modules" / "axe-core" / "axe.min.js"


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


@pytest.fixture
def check_access():
    """Assert that axe-core finds nothing, and that nothing is wider than the window."""
    if not AXE.exists():
        pytest.skip("axe-core is not installed: run npm ci")

    def check(page):
        page.evaluate(AXE.read_text("utf-8") + ";0")
        found = page.evaluate("axe.run()")["violations"]
        assert [(each["id"], each["nodes"][0]["html"]) for each in found] == []
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")

    return check
