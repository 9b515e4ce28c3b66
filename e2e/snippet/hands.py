"""Workers' hands: each presses, releases and picks with real input events."""

from contextlib import contextmanager

BUTTON = "[data-ct-button]"


def center(locator):
    return locator.evaluate(
        """(element) => {
          element.scrollIntoView({block: "nearest"});
          const {x, y, width, height} = element.getBoundingClientRect();
          return [Math.round(x + width / 2), Math.round(y + height / 2)];
        }"""
    )


def is_shown(page, index=0):
    content = page.locator("[data-ct-reveal]").nth(index)
    return content.evaluate("(element) => getComputedStyle(element).visibility") == "visible"


class Mouse:
    mode = "mouse"

    def __init__(self, page):
        self.page = page

    def press(self, locator):
        self.page.mouse.move(*center(locator))
        self.page.mouse.down()

    def release(self):
        self.page.mouse.up()

    def pick(self, selector):
        self.page.mouse.click(*center(self.page.locator(selector)))

    @contextmanager
    def holding(self, selector=BUTTON):
        self.press(self.page.locator(selector))
        yield
        self.release()

    def view(self, selector=BUTTON):
        with self.holding(selector):
            pass

    def answer(self, label="yes", within=""):
        self.pick(f"{within} [value={label}]")
        self.pick(f"{within} .submit")


class Finger(Mouse):
    mode = "touch"

    def __init__(self, page):
        super().__init__(page)
        self.session = page.context.new_cdp_session(page)

    def touch(self, kind, *points):
        touches = [{"x": x, "y": y} for x, y in points]
        self.session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": touches})

    def press(self, locator):
        self.touch("touchStart", center(locator))

    def release(self):
        self.touch("touchEnd")

    def pick(self, selector):
        self.page.touchscreen.tap(*center(self.page.locator(selector)))


class Keys(Mouse):
    mode = "keyboard"

    def press(self, locator):
        locator.focus()
        self.page.keyboard.down(" ")

    def release(self):
        self.page.keyboard.up(" ")

    def pick(self, selector):
        self.press(self.page.locator(selector))
        self.release()
