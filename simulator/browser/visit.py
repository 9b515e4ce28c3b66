"""One worker's visit: from the link, through their tasks, until their events are delivered."""

import asyncio
import re
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from dataclasses import dataclass
from typing import TypeVar
from urllib.parse import parse_qsl, quote, urlencode, urlsplit

from playwright.async_api import Error, Page

from crowdtell.schema import InputError

from .answering import Answer, AnswerSource
from .entering import SKIPPING_CLOCK, AnswerEntry
from .screen import STOP, ShownTask, read_task

T = TypeVar("T")
POLL_SECONDS = 0.05
INTERRUPTED = re.compile(
    "context was destroyed|by another navigation|Cannot find context|ERR_ABORTED"
)
# Closing or redirecting a page that is about to leave would cancel its form's own submission.
WATCH_LEAVING = """for (const type of ["submit", "beforeunload"]) {
  addEventListener(type, (event) => { window.crowdtellLeaving = event; });
}"""
FLUSH = """() =>
  document.readyState === "complete" && (window.crowdtellLeaving?.defaultPrevented ?? true)
  ? (window.crowdtell?.flush?.(1000) ?? "no snippet") : null"""


@dataclass(frozen=True)
class VisitOptions:
    url: str
    until_done: bool
    real_time: bool
    patience: float
    submit: str | None
    proceed: str


class Visit:
    def __init__(self, page: Page, worker: str, options: VisitOptions) -> None:
        self._page, self._worker, self._options = page, worker, options
        self._done: list[str] = []
        self._untracked = False

    async def work(
        self, source: AnswerSource, planned: list[str], input_mode: str
    ) -> AsyncIterator[list[Answer]]:
        """Yields each task's answers once they are given."""
        options = self._options
        self._page.set_default_timeout(options.patience * 1000)
        await self._page.add_init_script(WATCH_LEAVING)
        if not options.real_time:
            await self._page.add_init_script(SKIPPING_CLOCK)
        entry = AnswerEntry(self._page, input_mode, options.real_time, options.submit)
        by_address = "{task}" in options.url
        for start in planned if by_address else planned[:1]:
            await self._open(start)
            quota = len(self._done) + (1 if by_address else len(planned))
            while isinstance(task := await self._poll(self._next_task), ShownTask):
                answers = source.answers(self._worker, task)
                allowed = 2 * options.patience + answers[0]["seconds"] * options.real_time
                await asyncio.wait_for(entry.enter(task, answers), allowed)
                if task.practice:
                    continue
                self._done.append(task.id)
                yield answers
                if (
                    task.last
                    and len(self._done) >= quota
                    and (by_address or not options.until_done)
                ):
                    if task.stoppable and isinstance(await self._poll(self._next_task), ShownTask):
                        await self._page.locator(STOP).click()  # or the next task stays reserved
                    break
            if self._untracked:
                raise InputError(f"the snippet is not running on {self._page.url}")
            if self._done:
                await self._deliver(start)
            elif task is None:
                raise InputError(f"no [data-ct-task] element appeared on {self._page.url}")

    async def _open(self, task: str) -> None:
        url = self._options.url.replace("{task}", quote(task))
        if "{worker}" in url:
            url = url.replace("{worker}", quote(self._worker))
        else:
            parts = urlsplit(url)
            query = [pair for pair in parse_qsl(parts.query, True) if pair[0] != "worker"]
            url = parts._replace(query=urlencode([*query, ("worker", self._worker)])).geturl()
        response = await self._poll(lambda: self._page.goto(url))
        if not response:
            raise InputError(f"{url} did not load in time")
        if not response.ok:
            raise InputError(f"{url} answered with status {response.status}")

    async def _next_task(self) -> ShownTask | bool | None:
        """The next task; False if the page says that there is none; None while it may yet come."""
        task = await read_task(self._page, self._done)
        self._untracked = task is not None and not task.tracked
        if task:
            return task if task.tracked else None
        if await self._page.locator("[data-ct-done]").count():
            return False
        onward = self._page.locator(self._options.proceed).filter(visible=True)
        if await onward.count():
            await onward.first.click()
        return None

    async def _deliver(self, task: str) -> None:
        async def flush() -> bool | str | None:
            return await self._page.evaluate(FLUSH) or None

        delivered = await self._poll(flush)
        if delivered == "no snippet":  # the queue outlives the page, and the task page sends it
            await self._open(task)
            delivered = await self._poll(flush)
        if not delivered:
            raise InputError(
                f"the collector did not acknowledge the events from {self._page.url}: "
                "check the script tag's address and project key"
            )

    async def _poll(self, ask: Callable[[], Awaitable[T | None]]) -> T | None:
        deadline = time.monotonic() + self._options.patience
        while time.monotonic() < deadline:
            try:
                # A question put to a page as it leaves may never be answered, so ask again.
                found = await asyncio.wait_for(ask(), self._options.patience / 2)
                if found is not None:
                    return found
            except TimeoutError:
                continue
            except Error as error:
                if not INTERRUPTED.search(error.message):
                    raise
            await asyncio.sleep(POLL_SECONDS)
        return None
