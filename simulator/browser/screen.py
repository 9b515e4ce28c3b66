"""What a task page shows, read from its markup."""

from typing import TYPE_CHECKING

import msgspec
from msgspec import Struct

from ..kinds import KINDS
from .field import ShownQuestion

if TYPE_CHECKING:
    from playwright.async_api import Page

TASK = "[data-ct-task]"
KIND_FIELDS = [(name, kind.FIELDS) for name, kind in KINDS.items()]
FIELD = ", ".join(selector for _, selector in KIND_FIELDS)
STOP = "button[name=ct_action][value=stop]"  # on hosted pages

# Questions and labels are named as the snippet names them.
READ_TASK = """(elements, [done, fieldSelector, kinds, stopSelector]) => {
  const open = elements.filter(
    (e) => ![...done, e.crowdtellPlayed].includes(e.dataset.ctTask) && e.checkVisibility(),
  );
  const [task] = open;
  if (!task) return null;
  const boundsOf = ({ min, max, step }) => {
    const [low, high] = [Number(min), Number(max || Math.max(100, Number(min) + 100))];
    return [low, high, Number(step) || (step === "any" ? (high - low) / 100 : 1)];
  };
  const questions = new Map();
  task.querySelectorAll(fieldSelector).forEach((field, position) => {
    if (field.closest("[data-ct-ignore]") || field.disabled) return;
    const name = field.closest("[data-ct-answer]")?.dataset.ctAnswer || field.name || "label";
    const [kind] = kinds.find(([, selector]) => field.matches(selector));
    const menu = Boolean(field.options);
    const number = /range|number/.test(field.type) ? boundsOf(field) : null;
    const typed = /text/.test(field.type);
    if (!questions.has(name)) questions.set(name, { name, kind, menu, number, typed, fields: {} });
    for (const { value } of field.options ?? [field]) {
      const label = (field.type === "checkbox" && value === "on" && field.name) || value;
      if (label || number || typed) questions.get(name).fields[label] = position;
    }
  });
  const form = task.closest("form");
  return {
    id: task.dataset.ctTask,
    position: elements.indexOf(task),
    questions: [...questions.values()],
    button: Boolean(task.querySelector("[data-ct-button]:not([hidden])")),
    last: !form?.contains(open[1] ?? null),
    practice: Boolean(document.querySelector("script[data-preview]:not([data-preview=false])")),
    stoppable: Boolean(document.querySelector(stopSelector)),
    tracked: Boolean(window.crowdtell?.flush) && document.readyState === "complete",
  };
}"""


class ShownTask(Struct):
    id: str
    position: int
    questions: list[ShownQuestion]
    button: bool
    last: bool  # of the tasks that one form submits together
    practice: bool  # the snippet is in preview, so nothing here is an answer
    stoppable: bool
    tracked: bool  # the page has loaded and the snippet is running


async def read_task(page: "Page", done: list[str]) -> ShownTask | None:
    """The first task on the page that is not `done`."""
    found = await page.locator(TASK).evaluate_all(READ_TASK, [done, FIELD, KIND_FIELDS, STOP])
    return msgspec.convert(found, ShownTask | None)
