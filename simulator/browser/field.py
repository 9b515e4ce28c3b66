"""A question's field on a page, and the ways to work it."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from msgspec import Struct

from .devices import Mouse

if TYPE_CHECKING:
    from playwright.async_api import Locator


class ShownQuestion(Struct):
    name: str
    kind: str
    menu: bool
    fields: dict[str, int]  # for each label, the position of its control in the task
    number: tuple[float, float, float] | None  # a slider's or number field's bounds and step
    typed: bool  # whether it is a text box


@dataclass(frozen=True)
class Field:
    question: ShownQuestion
    controls: "Locator"  # all of the task's
    device: Mouse

    async def choose(self, labels: list[str]) -> None:
        positions = self.question.fields
        if self.question.menu:
            await self.controls.nth(min(positions.values())).select_option(value=labels)
        else:
            await self._set([positions[label] for label in labels], checked=True)

    async def fill(self, text: str) -> None:
        control = self.controls.nth(min(self.question.fields.values()))
        await control.fill(text)
        await control.blur()  # which is when a typed value counts as chosen

    async def untick_all_but(self, labels: list[str]) -> None:
        others = [at for label, at in self.question.fields.items() if label not in labels]
        if not self.question.menu:
            await self._set(others, checked=False)

    async def _set(self, positions: list[int], checked: bool) -> None:
        now = await self.controls.evaluate_all("(all) => all.map((control) => control.checked)")
        for position in positions:
            if now[position] != checked:
                await self.device.activate(self.controls.nth(position))
