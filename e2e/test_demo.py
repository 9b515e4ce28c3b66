import csv
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from playwright.sync_api import Error, expect


def test_a_visitors_answer_on_the_demo_page_appears_in_the_export(page, tmp_path):
    command = [Path(sys.executable).with_name("crowdtell"), "demo"]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE, text=True) as demo:
        try:
            printed = {}
            for line in demo.stdout:
                name, _, value = line.partition(":")
                printed[name] = value.strip()
                if line.startswith("Ctrl-C"):
                    break

            page.goto(printed["Report"])
            expect(page).to_have_title(re.compile("A simulated crowd"))
            page.goto(printed["Task page"])
            page.locator("[data-ct-button]").click(delay=100)
            page.get_by_role("radio").first.check()
            with page.expect_navigation():
                page.get_by_role("button", name="Submit").click()
            page.evaluate("crowdtell.flush()")

            page.goto(printed["Dashboard"])
            page.get_by_role("link", name="demo-live").click()
            progress = page.get_by_text(re.compile(r"\d+ answers? received"))
            expect(progress).not_to_have_text(progress.inner_text(), timeout=60_000)
        finally:
            demo.terminate()  # handled as Ctrl-C is
    assert demo.returncode == 0
    with pytest.raises(Error, match="CONNECTION_REFUSED"):
        page.goto(printed["Task page"])

    subprocess.run(shlex.split(printed["Export"]), cwd=tmp_path, check=True)
    with (tmp_path / "answers.csv").open(encoding="utf-8-sig") as file:
        (mine,) = (row for row in csv.DictReader(file) if row["worker"] == "you")
    assert mine["views"] == "1"
