import { actOn, measure } from "../capture/attention.js";
import { inputMode } from "../capture/input.js";
import { record } from "../capture/log.js";

/** @type {Task | undefined} One task's content shows at a time. */
export let revealed;

/** @type {Record<"holdText" | "hoverText" | "showText" | "hideText", string>} */
let texts;
export let variant = "hold";

/**
 * @param {string} chosen
 * @param {Options} options
 */
export function configure(chosen, options) {
  variant = chosen;
  texts = {
    holdText: "Hold to show",
    hoverText: "Point to show",
    showText: "Show",
    hideText: "Hide",
    ...options,
  };
}

/**
 * Inline styles set by script need no allowance in a content security policy.
 * @param {Part} part
 */
export function paint({ button, added, contents, showing, latched }) {
  const open = showing || variant === "none";
  for (const content of contents) {
    content.setAttribute("data-ct-state", open ? "revealed" : "concealed");
    content.style.setProperty("visibility", open ? "" : "hidden", "important");
  }
  button?.setAttribute("aria-expanded", `${open}`);
  if (added) {
    const idle = variant === "toggle" ? "showText" : variant === "hover" ? "hoverText" : "holdText";
    const text = texts[latched ? "hideText" : idle];
    if (added.textContent !== text) added.textContent = text;
  }
}

/**
 * @param {Part} part
 * @param {string} type
 */
function announce(part, type) {
  paint(part);
  part.owner.element?.dispatchEvent(
    new CustomEvent(`crowdtell:${type}`, {
      bubbles: true,
      composed: true,
      detail: { task: part.owner.id },
    }),
  );
}

/**
 * @param {Part} part
 * @param {boolean} latch
 */
export function reveal(part, latch) {
  const task = part.owner;
  if (revealed !== task) conceal();
  part.latched = latch;
  if (part.showing) return paint(part);
  actOn(task);
  revealed = task;
  part.showing = true;
  task.submitted = false;
  if (task.inputMode !== "assistive") task.inputMode = inputMode;
  record("reveal", task, { part: task.parts.indexOf(part) || undefined });
  announce(part, "reveal");
}

/**
 * The task's view goes on while another of its parts shows.
 * @param {Part} part
 */
export function concealPart(part) {
  const task = part.owner;
  if (!part.showing) return;
  part.showing = part.latched = false;
  measure(task);
  if (!task.parts.some((part) => part.showing)) {
    revealed = undefined;
    record("conceal", task);
  }
  announce(part, "conceal");
}

export const conceal = (task = revealed) => task?.parts.forEach(concealPart);

/** Ends a hold, but not a view that was switched on. @param {Part} part */
export const letGoOf = (part) => part.latched || concealPart(part);

export const letGo = () => revealed?.parts.forEach(letGoOf);
