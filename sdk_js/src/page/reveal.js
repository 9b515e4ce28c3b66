import { actOn, measure } from "../capture/attention.js";
import { inputMode } from "../capture/input.js";
import { record } from "../capture/log.js";

/** @type {Task | undefined} One task's content shows at a time. */
export let revealed;
/** Whether it stays without being held. */
export let latched = false;

let texts = {
  holdText: "Hold to show",
  hoverText: "Point to show",
  showText: "Show",
  hideText: "Hide",
};
export let variant = "hold";

/**
 * @param {string} chosen
 * @param {Options} options
 */
export function configure(chosen, options) {
  variant = chosen;
  texts = { ...texts, ...options };
}

/** @type {WeakSet<Element>} Buttons that we made. A page's own keeps its text. */
export const ownButtons = new WeakSet();

/**
 * Inline styles set by script need no allowance in a content security policy.
 * @param {Task} task
 */
export function paint(task) {
  const { button, contents } = task;
  const open = revealed === task || variant === "none";
  for (const content of contents) {
    content.setAttribute("data-ct-state", open ? "revealed" : "concealed");
    content.style.setProperty("visibility", open ? "" : "hidden", "important");
  }
  button?.setAttribute("aria-expanded", `${open}`);
  if (button && ownButtons.has(button)) {
    const idle = variant === "toggle" ? "showText" : variant === "hover" ? "hoverText" : "holdText";
    const text = texts[open && latched ? "hideText" : idle];
    if (button.textContent !== text) button.textContent = text;
  }
}

/**
 * @param {Task} task
 * @param {string} type
 */
function announce(task, type) {
  record(type, task);
  paint(task);
  const init = { bubbles: true, composed: true, detail: { task: task.id } };
  task.element?.dispatchEvent(new CustomEvent(`crowdtell:${type}`, init));
}

/**
 * @param {Task} task
 * @param {boolean} latch
 */
export function reveal(task, latch) {
  if (revealed !== task) conceal();
  latched = latch;
  if (revealed) return paint(task);
  actOn(task);
  revealed = task;
  task.submitted = false;
  if (task.inputMode !== "assistive") task.inputMode = inputMode;
  announce(task, "reveal");
}

export function conceal(task = revealed) {
  if (!task || task !== revealed) return;
  revealed = undefined;
  measure(task);
  announce(task, "conceal");
}

/** Ends a hold, but not a view that was switched on. */
export function letGo() {
  if (!latched) conceal();
}
