"""Set crowdtell up in .venv and run something there. Needs only Python.

python dev.py demo [ARGS]    run the demo
python dev.py test [ARGS]    run the tests; ARGS go to pytest
python dev.py oldest [ARGS]  test the whole loop, or ARGS, on the oldest libraries that we allow
python dev.py lint           ruff, mypy, the import rules and the JS checks (these need Node)
python dev.py lock           pin the development dependencies again
"""

import os
import shutil
import signal
import subprocess
import sys
import tomllib
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
BIN = VENV / ("Scripts" if os.name == "nt" else "bin")
OLDEST = ROOT / ".venv-oldest"
LOCK = ROOT / "requirements-dev.txt"
PROJECT = ROOT / "pyproject.toml"


def run(*command: str | Path, **env: str) -> None:
    path = f"{BIN}{os.pathsep}{os.environ['PATH']}"
    program = shutil.which(command[0], path=path) or sys.exit(f"{command[0]} is not installed")
    environment = os.environ | {"PATH": path} | env
    if status := subprocess.call([program, *command[1:]], cwd=ROOT, env=environment):
        sys.exit(status)


def install(name: str, *requirements: str | Path) -> None:
    """Install into .venv, unless that was done since the dependencies last changed."""
    stamp = VENV / f"{name}.installed"
    wanted = PROJECT.read_bytes() + LOCK.read_bytes()
    if stamp.exists() and stamp.read_bytes() == wanted:
        return
    print("Installing into .venv; this takes a minute or two, once.", flush=True)
    if not BIN.exists():
        venv.create(VENV, with_pip=True)
    run("python", "-m", "pip", "install", "--quiet", "--no-compile", *requirements, "-e", ".")
    stamp.write_bytes(wanted)


def demo(*args: str) -> None:
    install("demo", "--constraint", LOCK)
    run("crowdtell", "demo", *args)


def test(*args: str) -> None:
    install("dev", "--requirement", LOCK)
    has_browser = "import crowdtell.simulator.browser as b; exit(not b.find_chromium())"
    if subprocess.call([BIN / "python", "-c", has_browser]):
        run("playwright", "install", "chromium")
    run("pytest", "--numprocesses=auto", "--dist=worksteal", *args)


def oldest(*args: str) -> None:
    install("dev", "--requirement", LOCK)
    python = OLDEST / BIN.name / "python"
    run("uv", "venv", "--quiet", "--clear", "--python", BIN / "python", OLDEST)
    add = ["uv", "pip", "install", "--quiet", "--python", str(OLDEST)]
    run(*add, "--resolution", "lowest-direct", "--editable", ".[postgres]")
    run(*add, "--constraint", LOCK, "hypothesis", "openpyxl", "pytest", "pytest-timeout")
    run(python, "-m", "pytest", *(args or ["tests/test_whole_loop.py"]))


def lint() -> None:
    install("dev", "--requirement", LOCK)
    run("ruff", "check")
    run("ruff", "format", "--check")
    # These two tools read folders, so they get the package as an install lays it out.
    folders = tomllib.loads(PROJECT.read_text())["tool"]["setuptools"]["package-dir"]
    layout = ROOT / "build" / "lint"
    shutil.rmtree(layout, ignore_errors=True)
    for package, folder in folders.items():
        shutil.copytree(ROOT / folder, layout.joinpath(*package.split(".")))
    run("lint-imports", "--no-cache", "--no-logo", PYTHONPATH=str(layout))
    run("mypy", MYPYPATH=str(layout))
    run("npm", "run", "--silent", "check")


def lock() -> None:
    install("dev", "--requirement", LOCK)
    options = "--universal --python-version 3.11 --all-extras --group dev --no-header --no-annotate"
    run("uv", "pip", "compile", "--quiet", *options.split(), PROJECT, "--output-file", LOCK)


if __name__ == "__main__":
    tasks = {"demo": demo, "test": test, "oldest": oldest, "lint": lint, "lock": lock}
    if len(sys.argv) < 2 or sys.argv[1] not in tasks:
        sys.exit(__doc__)
    signal.signal(signal.SIGINT, lambda *_: None)  # Ctrl-C reaches the child, which ends in order
    tasks[sys.argv[1]](*sys.argv[2:])
