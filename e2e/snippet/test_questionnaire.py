"""A page of Likert items, as the manual marks it up."""

import re
from pathlib import Path

from crowdtell.estimators import analyze
from crowdtell.schema import answers_table

from .harness import STAY

MANUAL = (Path(__file__).parents[2] / "docs/snippet.md").read_text("utf-8")
PAGE = re.search(r"## A questionnaire.*?```html\n(.*?)```", MANUAL, re.S)[1]


def test_each_item_is_timed_and_nothing_is_concealed(job, page, mouse):
    job.open(page, PAGE + STAY)
    mouse.pick("[name=talkative][value='2']")
    page.wait_for_timeout(1500)
    assert page.get_by_text("I am reserved").is_visible()
    assert page.locator("[data-ct-button]").count() == 0
    mouse.pick("[name=reserved][value='1']")
    mouse.pick("button")

    first, second = rows = job.answers(page, 2)
    assert [(row.task, row.label, row.kind, row.views) for row in rows] == [
        ("talkative", "2", "rating", None),
        ("reserved", "1", "rating", None),
    ]
    assert second.seconds >= 1.5
    assert first.answer_seconds < second.answer_seconds
    assert len(analyze(answers_table(rows)).questions) == 1
