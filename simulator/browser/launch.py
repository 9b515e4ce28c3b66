"""Finds a Chromium or Chrome on this machine and starts it."""

import os
import shutil
from pathlib import Path
from typing import TYPE_CHECKING, Any

from crowdtell.schema import InputError

if TYPE_CHECKING:
    from playwright.sync_api import Playwright

SETTING = "CROWDTELL_BROWSER"
USUAL_PLACES = (
    "chromium",
    "chromium-browser",
    "google-chrome",
    "google-chrome-stable",
    "chrome",
    "/opt/google/chrome/chrome",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
    r"%ProgramFiles%\Google\Chrome\Application\chrome.exe",
    r"%ProgramFiles(x86)%\Google\Chrome\Application\chrome.exe",
    r"%LocalAppData%\Google\Chrome\Application\chrome.exe",
)


def find_chromium() -> str | None:
    """The browser that CROWDTELL_BROWSER names, or else an installed one, if there is any."""
    if wanted := os.environ.get(SETTING):
        if found := shutil.which(wanted):
            return found
        raise InputError(f"{SETTING} names {wanted}, which is not a program")
    places = (shutil.which(os.path.expandvars(place)) for place in USUAL_PLACES)
    return next(filter(None, places), None)


def launch_chromium(playwright: "Playwright | Any", **options: Any) -> Any:
    """Launch that browser or Playwright's own. With the async API, await the result."""
    path = find_chromium() or playwright.chromium.executable_path
    if not Path(path).exists():
        raise InputError(
            f"found no Chromium or Chrome: run `playwright install chromium`, or set {SETTING}"
        )
    return playwright.chromium.launch(executable_path=path, **options)
