import re
import shlex
from pathlib import Path

import click
import pytest
from click.testing import CliRunner

from crowdtell.cli import main

ROOT = Path(__file__).parent.parent
PAGES = [*sorted(ROOT.glob("*.md")), *sorted(ROOT.glob("docs/**/*.md"))]
EXAMPLE = re.compile(r"^```(python|console|\w+ file=\S+)\n(.*?)^```", re.MULTILINE | re.DOTALL)


def name(page):
    return page.relative_to(ROOT).as_posix()


def text(page):
    return page.read_text(encoding="utf-8")


def commands(group=main, prefix="crowdtell"):
    context = click.Context(group)
    for word in group.list_commands(context):
        command = group.get_command(context, word)
        if isinstance(command, click.Group):
            yield from commands(command, f"{prefix} {word}")
        else:
            yield f"{prefix} {word}", command


def anchors(page):
    headings = re.findall(r"^#+ (.+)", text(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", [page for page in PAGES if EXAMPLE.search(text(page))], ids=name)
def test_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("CROWDTELL_DB", raising=False)
    namespace = {"__name__": "__main__"}
    for language, code in EXAMPLE.findall(text(page)):
        if "file=" in language:
            Path(language.partition("=")[2]).write_text(code, encoding="utf-8")
            continue
        if language == "python":
            exec(compile(code, name(page), "exec"), namespace)
            continue
        for line in re.findall(r"^\$ crowdtell (.*)", code.replace("\\\n", ""), re.MULTILINE):
            result = CliRunner().invoke(main, shlex.split(line, comments=True))
            assert result.exit_code == 0, (line, result.output, result.exception)


@pytest.mark.parametrize("page", PAGES, ids=name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`.*?`", "", text(page), flags=re.DOTALL)
    for path, anchor in re.findall(r"\]\((?!\w+:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), (path, anchor)


def test_every_command_is_documented_and_has_an_example():
    manual = "".join(map(text, PAGES))
    for words, command in commands():
        assert words in manual
        assert words in f"{command.help} {command.epilog}"
