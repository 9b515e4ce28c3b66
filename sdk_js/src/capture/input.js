import { listen } from "../guard.js";
import { now } from "./log.js";

/** @type {string | undefined} How the worker last acted. */
export let inputMode;
/** Whether the page has had any input that a script did not make. */
export let touched = false;
/** @type {any} The control that was clicked, if that was the last thing that the worker did. */
export let pressed;
/** @type {Record<string, number>} */
let counts = {};

/**
 * @param {string} name
 * @param {number} amount
 */
export function count(name, amount) {
  counts[name] = (counts[name] ?? 0) + amount;
}

/**
 * Moves what was counted since the last call into `totals`.
 * @param {Record<string, number>} totals
 */
export function collectCounts(totals) {
  for (const name in counts) totals[name] = (totals[name] ?? 0) + Math.round(counts[name]);
  counts = {};
}

/**
 * VoiceOver taps with a pointer of no size, and TalkBack with a mouse that has no pressure.
 * @param {PointerEvent} event
 */
export const isPhysical = ({ width, pressure, pointerType }) =>
  width && (pressure || pointerType !== "mouse" || !/Android/.test(navigator.userAgent));

/** Counts pointer travel, scrolling, keys and pastes: how much, never where or which. */
export function watchInput() {
  let actedAt = -Infinity;
  /** @type {PointerEvent | undefined} */
  let previous;
  /** @type {WeakMap<EventTarget, number>} */
  const scrolled = new WeakMap();

  listen(window, "pointerdown pointerup pointermove", (/** @type {PointerEvent} */ event) => {
    const moved = event.type === "pointermove";
    if (moved && previous) {
      count(
        "pointer_pixels",
        Math.hypot(event.clientX - previous.clientX, event.clientY - previous.clientY),
      );
    }
    previous = event;
    if (moved ? !inputMode : isPhysical(event)) {
      inputMode = event.pointerType === "mouse" ? "mouse" : "touch";
      if (!moved) actedAt = now();
    }
  });
  listen(window, "keydown keyup", () => {
    inputMode = "keyboard";
    actedAt = now();
  });
  listen(window, "click keydown pointerdown", (event) => {
    touched ||= event.isTrusted;
    pressed = event.type === "click" && event.composedPath()[0].closest?.("a,button,input");
    // A screen reader clicks with no pointer or key before it.
    if (event.type === "click" && now() - actedAt > 500) inputMode = "assistive";
  });
  listen(window, "keydown paste", (event) => {
    // Even a count would give away a password's length.
    if (event.repeat || event.composedPath()[0].type === "password") return;
    count(event.type === "paste" ? "pastes" : "keys", 1);
  });
  listen(window, "scroll", ({ target }) => {
    const position = target.scrollTop ?? scrollY; // the document has none of its own
    count("scroll_pixels", Math.abs(position - (scrolled.get(target) ?? 0)));
    scrolled.set(target, position);
  });
}
