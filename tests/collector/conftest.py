import pytest
from click.testing import CliRunner

from crowdtell.cli import main
from crowdtell.collector import Store, create_app

from .servers import Postgres, unprivileged_folder


@pytest.fixture(scope="session")
def postgres():
    with unprivileged_folder() as (folder, options):
        server = Postgres(folder, options)
        server.start()
        yield server
        server.crash()


@pytest.fixture(params=["sqlite", "postgresql"])
def db(request, tmp_path):
    """A fresh database of each kind. Parametrize it indirectly to take just one."""
    if request.param == "sqlite":
        return str(tmp_path / "crowdtell.db")
    return request.getfixturevalue("postgres").new_database()


@pytest.fixture
def store(db):
    with Store(db) as store:
        yield store


@pytest.fixture
def project(store):
    return store.projects.create("tweets")


@pytest.fixture
def client(store):
    return create_app(store).test_client()


@pytest.fixture
def cli(db, tmp_path, monkeypatch):
    """Run a command on the database, in an empty folder. Returns what it printed."""
    monkeypatch.chdir(tmp_path)

    def run(*words, fails=False):
        result = CliRunner().invoke(main, words, env={"CROWDTELL_DB": db}, catch_exceptions=False)
        assert (result.exit_code != 0) == fails, result.output
        return result.output

    return run
