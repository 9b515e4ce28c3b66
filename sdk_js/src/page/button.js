import { partAround } from "../capture/fields.js";
import { isPhysical } from "../capture/input.js";
import { listen } from "../guard.js";
import { concealPart, letGoOf, reveal, variant } from "./reveal.js";

// Only `touch-action` stops a pan from canceling a hold; iOS needs the rest.
const HOLDABLE = ";touch-action:none;-webkit-touch-callout:none;-webkit-user-select:none";

/**
 * One pointer cannot both hold the button and scroll, or work a player.
 * @param {Part} part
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
 * Adds the part's button before its content, unless the page has put one of its own there.
 * @param {Part} part
 * @param {HTMLElement} element
 * @param {HTMLElement} content
 */
export function addButton(part, element, content) {
  const provided = /** @type {HTMLElement | undefined} */ (
    [...element.querySelectorAll("[data-ct-button]")].find(
      (button) => partAround(button) === element,
    )
  );
  const button = provided ?? document.createElement("button");
  if (!provided) {
    part.added = button;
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
  part.button = button;

  const options = { signal: part.owner.listeners.signal };
  /** @type {(types: string, listener: (event: any) => unknown) => void} */
  const on = (types, listener) => listen(button, types, listener, options);
  /** Whether the coming click only ends a hold. */
  let held = false;

  function press() {
    held = !part.latched;
    if (held) reveal(part, false);
  }

  function release() {
    if (!part.showing || part.latched) return;
    if (needsPointer(part, button)) reveal(part, true);
    else concealPart(part);
  }

  const toggle = () => (part.latched ? concealPart(part) : reveal(part, true));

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
  on("pointercancel blur", () => letGoOf(part));
  // Android opens a menu half a second into a hold.
  on("contextmenu", (event) => event.preventDefault());
  on("keydown keyup", (/** @type {KeyboardEvent} */ event) => {
    // macOS sends no keyup while Meta is down.
    if (event.key === "Meta") letGoOf(part);
    if (event.key !== " " && event.key !== "Enter") return;
    event.preventDefault();
    if (event.type === "keyup") return release();
    if (event.repeat || event.metaKey) return;
    press();
    if (!held) concealPart(part);
    held = false;
  });
  if (variant === "hover") watchHover(part, element, button, options);
}

/**
 * Hidden content gets no pointer events, so the pointer is compared with where it lies.
 * @param {Part} part
 * @param {HTMLElement} element
 * @param {HTMLElement} button
 * @param {AddEventListenerOptions} options
 */
function watchHover(part, element, button, options) {
  /** @param {PointerEvent} event */
  function follow({ pointerType, clientX: x, clientY: y }) {
    if (pointerType !== "mouse" || part.latched) return;
    // The margin carries a view across the gap between the button and the content.
    const margin = part.showing ? 12 : 0;
    const isOver = [button, ...part.contents].some((content) => {
      const box = content.getBoundingClientRect();
      return x >= box.left && x < box.right && y >= box.top - margin && y < box.bottom + margin;
    });
    if (isOver) reveal(part, false);
    else concealPart(part);
  }
  listen(element, "pointermove", follow, options);
  listen(element, "pointerleave", ({ target }) => target === element && letGoOf(part), options);
}
