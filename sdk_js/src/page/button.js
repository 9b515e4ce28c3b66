import { isPhysical } from "../capture/input.js";
import { listen } from "../guard.js";
import { conceal, latched, letGo, ownButtons, reveal, revealed, variant } from "./reveal.js";

// Only `touch-action` stops a pan from canceling a hold; iOS needs the rest.
const HOLDABLE = ";touch-action:none;-webkit-touch-callout:none;-webkit-user-select:none";

/**
 * One pointer cannot both hold the button and scroll, or work a player.
 * @param {Task} task
 * @param {HTMLElement} button
 */
function needsPointer({ contents }, button) {
  const { top, bottom } = button.getBoundingClientRect();
  return [...contents].some((content) => {
    const box = content.getBoundingClientRect();
    return (
      Math.max(box.bottom - top, bottom - box.top) > innerHeight ||
      content.scrollHeight > content.clientHeight + 20 ||
      content.matches("[controls],iframe") ||
      content.querySelector("[controls],iframe")
    );
  });
}

/**
 * Adds the task's button before its content, unless the page has put one of its own there.
 * @param {Task} task
 * @param {HTMLElement} element
 * @param {HTMLElement} content
 */
export function addButton(task, element, content) {
  const provided = /** @type {HTMLElement?} */ (element.querySelector("[data-ct-button]"));
  const button = provided ?? document.createElement("button");
  if (!provided) {
    ownButtons.add(button);
    button.setAttribute("data-ct-button", "");
    // Beside a table's cell, the button would push the row out of its columns.
    const cell = content.parentNode?.querySelector(":scope>td:not([data-ct-reveal])");
    // A label works the first control inside it, which must stay the page's own.
    const label = content.closest("label");
    if (label?.contains(element)) element.append(button);
    else if (cell) cell.prepend(button);
    else (label ?? content).before(button);
  }
  button.setAttribute("type", "button");
  task.button = button;

  const options = { signal: task.life.signal };
  /** @type {(types: string, listener: (event: any) => unknown) => void} */
  const on = (types, listener) => listen(button, types, listener, options);
  /** Whether the coming click only ends a hold. */
  let held = false;

  function press() {
    held = !(revealed === task && latched);
    if (held) reveal(task, false);
  }

  function release() {
    if (revealed !== task || latched) return;
    if (needsPointer(task, button)) reveal(task, true);
    else conceal();
  }

  const toggle = () => (revealed === task && latched ? conceal() : reveal(task, true));

  // A screen reader cannot hold. It sends a click with no count, or with no press before it.
  on("click", (event) => {
    if (!held || !event.detail) toggle();
    held = false;
  });
  if (variant === "toggle") return;

  button.style.cssText += HOLDABLE;
  on("pointerdown", (event) => {
    if (event.button || !isPhysical(event)) return;
    press();
    button.setPointerCapture(event.pointerId);
  });
  on("pointerup", (event) => (variant === "hover" && event.pointerType === "mouse") || release());
  on("pointercancel blur", () => revealed === task && letGo());
  // Android opens a menu half a second into a hold.
  on("contextmenu", (event) => event.preventDefault());
  on("keydown keyup", (/** @type {KeyboardEvent} */ event) => {
    // macOS sends no keyup while Meta is down.
    if (event.key === "Meta") letGo();
    if (event.key !== " " && event.key !== "Enter") return;
    event.preventDefault();
    if (event.type === "keyup") return release();
    if (event.repeat || event.metaKey) return;
    press();
    if (!held) conceal();
    held = false;
  });
  if (variant === "hover") watchHover(task, element, button, options);
}

/**
 * Hidden content gets no pointer events, so the pointer is compared with where it lies.
 * @param {Task} task
 * @param {HTMLElement} element
 * @param {HTMLElement} button
 * @param {AddEventListenerOptions} options
 */
function watchHover(task, element, button, options) {
  /** @param {PointerEvent} event */
  function follow({ pointerType, clientX: x, clientY: y }) {
    if (pointerType !== "mouse" || (revealed === task && latched)) return;
    const boxes = [button, ...task.contents].map((part) => part.getBoundingClientRect());
    /** @param {number} margin */
    const within = (margin) =>
      boxes.some((b) => x >= b.left && x < b.right && y >= b.top - margin && y < b.bottom + margin);
    // The margin carries a view across the gap between the button and the content.
    if (revealed !== task) within(0) && reveal(task, false);
    else if (!within(12)) conceal();
  }
  listen(element, "pointermove", follow, options);
  listen(element, "pointerleave", () => revealed === task && letGo(), {
    ...options,
    capture: false,
  });
}
