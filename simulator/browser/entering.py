"""Enters one planned answer on a page."""

import asyncio
from typing import TYPE_CHECKING, Any

from ..kinds import KINDS
from ..timeline import PlannedAnswer, timeline
from .answering import Answer
from .devices import DEVICES
from .field import Field, ShownQuestion
from .screen import FIELD, TASK, ShownTask

if TYPE_CHECKING:
    from playwright.async_api import Locator, Page

# The page's clock moves only when told to, so the plan's times are recorded without the wait.
# Timers are left alone, and so the page works as usual.
SKIPPING_CLOCK = """{
  let now = 100;
  performance.now = () => now;
  window.crowdtellSkip = (milliseconds) => { now += milliseconds; };
}"""
SKIP = "(milliseconds) => window.crowdtellSkip?.(milliseconds)"
SELECT_CONTENT = """(task) =>
  getSelection().selectAllChildren(task.querySelector("[data-ct-reveal]") ?? task)"""
SUBMIT = ":is(button:not([type=button], [type=reset]), input[type=submit]):visible"
REQUIRED_TEXT = ":is(textarea, input[type=text], input:not([type]))[required]:visible"


class AnswerEntry:
    def __init__(self, page: "Page", input_mode: str, real_time: bool, submit: str | None) -> None:
        self._page, self._device = page, DEVICES[input_mode](page)
        self._real_time, self._submit = real_time, submit
        self._holding = False

    async def enter(self, task: ShownTask, answers: list[Answer]) -> None:
        element = self._page.locator(TASK).nth(task.position)
        button, first = element.locator("[data-ct-button]"), task.questions[0]
        now = 0.0
        for at, action, label in timeline(PlannedAnswer.from_row(answers[0]), list(first.fields)):
            await self._wait(at - now)
            now = at
            match action:
                case "away" | "back":
                    # A headless window never loses the focus by itself.
                    event = "blur" if action == "away" else "focus"
                    await self._page.evaluate("(type) => dispatchEvent(new Event(type))", event)
                case "reveal":
                    await self._reveal(button)
                case "conceal":
                    await self._conceal(button)
                case "copy":
                    await element.evaluate(SELECT_CONTENT)
                    await self._page.keyboard.press("ControlOrMeta+c")
                case "choose":
                    await self._choose(element, first, label)
        for question, answer in zip(task.questions, answers, strict=True):
            await self._choose(element, question, answer["label"])
        for field in await element.locator(REQUIRED_TEXT).all():
            if not await field.input_value():
                await field.fill("simulated")
        await element.evaluate("(task) => { task.crowdtellPlayed = task.dataset.ctTask; }")
        if task.last:
            await self._device.activate(self._submit_button(element))

    async def _wait(self, milliseconds: float) -> None:
        if self._real_time:
            await asyncio.sleep(milliseconds / 1000)
        else:
            await self._page.evaluate(SKIP, milliseconds)

    async def _reveal(self, button: "Locator") -> None:
        await self._device.press(button)
        self._holding = await _is_open(button)
        if not self._holding:  # a toggle opens when it is let go
            await self._device.release()

    async def _conceal(self, button: "Locator") -> None:
        if self._holding:
            await self._device.release()
        if await _is_open(button):
            await self._device.activate(button)

    async def _choose(self, element: "Locator", question: ShownQuestion, label: Any) -> None:
        field = Field(question, element.locator(FIELD), self._device)
        await KINDS[question.kind].enter(field, label)

    def _submit_button(self, element: "Locator") -> "Locator":
        if self._submit:
            return self._page.locator(self._submit).first
        around = element.locator("xpath=ancestor::form")
        return element.or_(around).locator(SUBMIT).first


async def _is_open(button: "Locator") -> bool:
    return await button.get_attribute("aria-expanded") == "true"
