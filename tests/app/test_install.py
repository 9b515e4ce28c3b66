import os
import shutil
import subprocess
import sys
import sysconfig
import venv
import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
SOURCES = ["app", "collector", "estimators", "schema", "sdk_js", "simulator"]


def run(*command, **options):
    return subprocess.run(command, check=True, **options)


@pytest.fixture
def source(tmp_path):
    """A copy of the project as a git repository of its own."""
    copy = tmp_path / "source"
    for folder in SOURCES:
        shutil.copytree(ROOT / folder, copy / folder)
    for file in ["pyproject.toml", "README.md", "LICENSE", ".gitignore"]:
        shutil.copy(ROOT / file, copy)
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.org"]
    for step in (["init", "-q"], ["add", "."], [*identity, "commit", "-qm", "Copy"]):
        run("git", *step, cwd=copy)
    return copy


def wheel(source):
    run(sys.executable, "-m", "build", "--wheel", "--no-isolation", source)
    (built,) = source.glob("dist/*.whl")
    names = {name.partition("/")[0] for name in zipfile.ZipFile(built).namelist()}
    assert {name for name in names if not name.endswith(".dist-info")} == {"crowdtell"}
    return built


def git_url(source):
    return f"git+{source.as_uri()}"


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
@pytest.mark.parametrize("package", [wheel, git_url])
def test_an_installed_copy_runs_the_demo_without_node(package, source, tmp_path):
    home = tmp_path / "venv"
    venv.create(home)
    paths = sysconfig.get_paths("venv", {"base": home, "platbase": home})
    # Borrow the dependencies. A folder named in a .pth file does not bring its own .pth files,
    # so the checkout's editable install stays out of sight.
    Path(paths["purelib"], "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    scripts = Path(paths["scripts"])
    install = ["install", "--no-deps", "--no-build-isolation", "--no-index", "--ignore-installed"]
    run(scripts / "python", "-m", "pip", *install, package(source), cwd=tmp_path)

    env = os.environ | {"PATH": str(scripts)}
    run(scripts / "crowdtell", "demo", "--exit", "--out", "demo", cwd=tmp_path, env=env)

    written = {file.name for file in (tmp_path / "demo").iterdir()}
    assert written >= {"labels.csv", "workers.csv", "summary.json", "report.html"}
    assert Path(paths["purelib"], "crowdtell/sdk_js/dist/crowdtell.js").exists()
