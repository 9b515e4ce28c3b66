"""From an items file to a report, through the commands and a real server.

`python dev.py oldest` runs this on the oldest libraries that we allow.
"""

import csv
import io
import re
import subprocess
import sys
from pathlib import Path
from urllib.parse import urlencode
from urllib.request import HTTPCookieProcessor, ProxyHandler, build_opener

import pytest

from crowdtell.server import running

ITEMS = {f"t{n}": "кот" if n % 3 else "пёс" for n in range(1, 13)}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def crowdtell(*words):
    """Runs a command, which must not warn, and returns what it printed."""
    command = [sys.executable, "-m", "crowdtell", *words]
    run = subprocess.run(command, capture_output=True, encoding="utf-8")
    assert run.returncode == 0, run.stderr
    assert "Warning" not in run.stderr
    return run.stdout


def browser():
    opener = build_opener(ProxyHandler({}), HTTPCookieProcessor())

    def visit(url, **form):
        with opener.open(url, urlencode(form).encode() if form else None) as reply:
            return reply.read().decode("utf-8-sig")

    return visit


def labels(text):
    return {row["task"]: row["label"] for row in csv.DictReader(io.StringIO(text))}


def test_a_hosted_job_goes_from_items_to_labels():
    rows = "".join(f"{task},Text of {task}\n" for task in ITEMS)
    Path("items.csv").write_text(f"task,text\n{rows}")
    created = crowdtell("project", "create", "pets", "--items=items.csv", "--labels=кот,пёс")
    key = re.search(r"/work/(\w+)", created)[1]
    with running("crowdtell.db") as collector:
        for worker in "abc":
            visit, link = browser(), f"{collector.url}/work/{key}?worker={worker}"
            page = visit(link)
            while task := re.search('data-ct-task="(.*?)"', page):
                page = visit(link, ct_task=task[1], label=ITEMS[task[1]])
        visit, home = browser(), f"{collector.url}/admin/{key}/"
        visit(f"{collector.url}/sign-in", secret=collector.admin_secret)
        assert labels(visit(f"{home}download/labels.csv")) == ITEMS
        while "Analyzed" not in (page := visit(home)):
            assert "could not be fitted" not in page
        for name in ("workers", "worker?worker=a", "answer?worker=a&task=t1", "audit", "settings"):
            assert "pets" in visit(home + name)
    crowdtell("export", "--project=pets", "--out=answers.csv")
    crowdtell("analyze", "answers.csv", "--xlsx")
    assert labels(Path("results/labels.csv").read_text("utf-8-sig")) == ITEMS


@pytest.mark.parametrize("preset", ["demo", "emotions", "ratings"])
def test_a_simulated_crowd_goes_from_a_file_to_a_report(preset):
    crowdtell("simulate", f"--preset={preset}", "--tasks=100", "--out=crowd")
    assert "100 tasks" in crowdtell("analyze", "crowd/answers.csv")
    assert "Methods, for a paper" in Path("results/report.html").read_text("utf-8")
