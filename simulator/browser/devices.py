"""Real input, by mouse, touch or keyboard."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from playwright.async_api import ElementHandle, Locator, Page


class Mouse:
    def __init__(self, page: "Page") -> None:
        self.page = page

    async def press(self, control: "Locator") -> None:
        await control.hover()
        await self.page.mouse.down()

    async def release(self) -> None:
        await self.page.mouse.up()
        await self.page.mouse.move(0, 0)  # ends a view by hovering, too

    async def activate(self, control: "Locator") -> None:
        await (await _click_target(control)).click()


class Touch(Mouse):
    """Playwright can only tap, so a hold goes through Chromium's own protocol."""

    async def press(self, control: "Locator") -> None:
        await control.scroll_into_view_if_needed()
        point = await control.evaluate(
            "(c) => { const b = c.getBoundingClientRect();"
            " return { x: b.x + b.width / 2, y: b.y + b.height / 2 }; }"
        )
        self._session = await self.page.context.new_cdp_session(self.page)
        touch = {"type": "touchStart", "touchPoints": [point]}
        await self._session.send("Input.dispatchTouchEvent", touch)

    async def release(self) -> None:
        touch = {"type": "touchEnd", "touchPoints": []}
        await self._session.send("Input.dispatchTouchEvent", touch)

    async def activate(self, control: "Locator") -> None:
        await (await _click_target(control)).tap()


class Keyboard(Mouse):
    async def press(self, control: "Locator") -> None:
        await control.focus()
        await self.page.keyboard.down("Space")

    async def release(self) -> None:
        await self.page.keyboard.up("Space")

    async def activate(self, control: "Locator") -> None:
        # A field hidden behind a styled label cannot take the focus.
        await (control.press("Space") if await control.is_visible() else super().activate(control))


DEVICES = {"mouse": Mouse, "touch": Touch, "keyboard": Keyboard}


async def _click_target(control: "Locator") -> "ElementHandle":
    """Pages often hide a field behind its label."""
    return await control.evaluate_handle("(c) => c.labels?.[0] ?? c")  # type: ignore[return-value]
