"""Sends a simulated crowd through a task page."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

from crowdtell.schema import InputError

from ..simulation import Simulation
from .answering import Answer, AnswerSource
from .launch import launch_chromium
from .played import Played

if TYPE_CHECKING:
    from .visit import VisitOptions


def play(
    url: str,
    crowd: Simulation,
    *,
    at_once: int = 4,
    until_done: bool = False,
    real_time: bool = False,
    headed: bool = False,
    patience: float = 40,
    submit: str | None = None,
    proceed: str = "[data-ct-continue]",
    on_answer: Callable[[], Any] = lambda: None,
) -> Played:
    """Each worker opens `url` in a browser profile of their own, and answers what it shows.

    url: gets `?worker=`, unless it has `{worker}`. With `{task}`, it is opened for each task.
    crowd: the workers and their plan, from `simulate`.
    at_once: how many of them work at the same time.
    until_done: work until the page has no more tasks, whatever the planned workload.
    real_time: wait out the plan's times, where the default moves the page's clock instead.
    headed: show the browser's windows.
    patience: seconds to wait for a page, a task or the collector.
    submit, proceed: CSS selectors for the submit button, where it is not the form's own, and for
        whatever leads on from a screen with no task.
    on_answer: is called after each submit.

    Returns a `Played`, with the `answers` and `truth` under the page's own ids. The answers are
    really submitted, so the example's last line needs a test copy of your page.

    >>> from crowdtell.simulator import simulate
    >>> from crowdtell.simulator.browser import play
    >>> crowd = simulate(tasks=10, workers=5, answers_per_task=2)
    >>> played = play("http://localhost:5000/task", crowd)  # doctest: +SKIP
    """
    if not find_spec("playwright"):
        raise InputError("playing in a browser needs Playwright: pip install 'crowdtell[browser]'")
    if not url.startswith(("http://", "https://")):
        raise InputError(f"the task page's address must start with http:// or https://: {url}")
    from .visit import VisitOptions

    source, rows = AnswerSource(crowd), []

    def record(answers: list[Answer]) -> None:
        rows.extend(answers)
        on_answer()

    options = VisitOptions(url, until_done, real_time, patience, submit, proceed)
    # The caller's thread may have an event loop already, as in a notebook or a Playwright test.
    with ThreadPoolExecutor(1) as thread:
        thread.submit(asyncio.run, _run(crowd, source, options, at_once, headed, record)).result()

    if not rows:
        raise InputError(f"{url} had no task for any worker")
    return Played.of(rows, source.truth)


async def _run(
    crowd: Simulation,
    source: AnswerSource,
    options: "VisitOptions",
    at_once: int,
    headed: bool,
    record: Callable[[list[Answer]], None],
) -> None:
    from playwright.async_api import Error, async_playwright

    from .visit import Visit

    waiting = iter(crowd.answers.groupby("worker", sort=False))

    async def work_through_queue(browser: Any) -> None:
        for worker, plan in waiting:
            mode = plan["input_mode"].iloc[0]
            async with asyncio.timeout(2 * options.patience):
                page = await browser.new_page(has_touch=mode == "touch")  # in a profile of its own
            visit = Visit(page, str(worker), options)
            async for answers in visit.work(source, list(plan["task"]), mode):
                record(answers)
            with suppress(TimeoutError):  # closing the browser takes the page with it
                await asyncio.wait_for(page.close(), options.patience / 2)

    try:
        async with (
            async_playwright() as playwright,
            await launch_chromium(playwright, headless=not headed) as browser,
            asyncio.TaskGroup() as running,
        ):
            for _ in range(at_once):
                running.create_task(work_through_queue(browser))
    except* (InputError, TimeoutError, Error) as errors:
        first = errors.exceptions[0]
        if isinstance(first, InputError):
            raise first from None
        cause = _first_lines(first) or "the page does not respond"
        raise InputError(f"the browser stopped: {cause}") from first


def _first_lines(error: BaseException) -> str:
    """Playwright's message, and the first line of its log, which names the element."""
    lines = (line.strip(" -") for line in str(error).splitlines() if line != "Call log:")
    return " ".join([line for line in lines if line][:2])
