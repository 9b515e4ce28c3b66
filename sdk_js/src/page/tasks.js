// Finds the page's tasks, now and as they come and go.
import { choose, close, submitForm } from "../capture/answers.js";
import { actOn, current, tasks, turnToFirstInView } from "../capture/attention.js";
import { noteUse, unseen } from "../capture/defaults.js";
import { partAround, questionOf, readAnswers, sidesOf, taskAround } from "../capture/fields.js";
import { count, inputMode } from "../capture/input.js";
import { mark, now, outlet, record } from "../capture/log.js";
import { guard, listen } from "../guard.js";
import { addButton } from "./button.js";
import { conceal, concealPart, paint, revealed, variant } from "./reveal.js";

/** @type {WeakMap<Node, Task>} */
const byElement = new WeakMap();
/** @type {MutationObserver} */
let changes;
/** @type {IntersectionObserver} */
let viewport;

/**
 * @param {string} id
 * @param {HTMLElement} [element]
 */
export function addTask(id, element) {
  /** @type {Task} */
  const task = {
    id,
    element,
    parts: [],
    listeners: new AbortController(),
    seenAt: element ? now() : 0,
    choices: new Map(),
  };
  tasks.add(task);
  if (element) {
    byElement.set(element, task);
    viewport.observe(element);
    listen(element, "click input change", (event) => onInput(task, event), {
      signal: task.listeners.signal,
    });
  }
  return task;
}

/**
 * @param {Task} task
 * @param {Event} event
 */
function onInput(task, event) {
  const { type } = event;
  const field = /** @type {HTMLInputElement} */ (event.target);
  // The window does not hear all that happens in a shadow root.
  noteUse(event);
  if (taskAround(field) !== task.element) return;
  // React acts on a tick at the click, and may have removed the task before `change`.
  const picks = type === "click" && field.value && /radio|checkbox|submit|range/.test(field.type);
  if (picks || type === "change") {
    const answer = readAnswers(task, field).find(({ question }) => question === questionOf(field));
    if (revealed !== task) conceal();
    // Each press of an arrow key is a `change`, and yet no change of mind.
    const draft = field.type === "number" || (field.type === "range" && inputMode === "keyboard");
    if (answer) choose(task, answer, draft);
  }
  if (!task.submitted) actOn(task);
}

/** One function, so that a root that is scanned again gets it once. */
const onSubmit = guard((/** @type {any} */ event) => submitForm(event.target, event));

/** Counts a copy that starts in a task. What the worker typed themselves is not its content. */
function onCopy(/** @type {any} */ { target }) {
  if (taskAround(target) && !target.select && `${getSelection()}`) count("copies", 1);
}

/** @param {HTMLElement} content */
function addContent(content) {
  const task = byElement.get(/** @type {Element} */ (taskAround(content)));
  if (!task?.element) return;
  const element = /** @type {HTMLElement} */ (partAround(content));
  const index = sidesOf(task.element).indexOf(element) + 1;
  task.parts[index] ??= { owner: task, contents: new Set() };
  const part = task.parts[index];
  part.contents.add(content);
  if (variant === "none") {
    element.querySelector("[data-ct-button]")?.setAttribute("hidden", "");
  } else if (!part.button?.isConnected) {
    addButton(part, element, content);
    if (current === task) record("show", task, { concealed: true }, mark);
  }
  paint(part);
}

/** @param {Element | Document | ShadowRoot} node */
function scan(node) {
  for (const element of /** @type {HTMLElement[]} */ ([node, ...node.querySelectorAll("*")])) {
    const id = element.getAttribute?.("data-ct-task");
    if (id && !byElement.has(element)) addTask(id, element);
    if (element.hasAttribute?.("data-ct-reveal")) addContent(element);
    if (element.hasAttribute?.("data-ct-done")) viewport.observe(element);
    if (/checkbox|radio|select/.test(/** @type {any} */ (element).type)) unseen.add(element);
    if (element.shadowRoot) observe(element.shadowRoot);
  }
}

/** Lets go of tasks and content that were removed, and of tasks whose element has a new id. */
function sweep() {
  for (const task of tasks) {
    const { element } = task;
    if (!element) continue;
    const gone = !element.isConnected || element.getAttribute("data-ct-task") !== task.id;
    if (gone) {
      close(task);
      byElement.delete(element);
      viewport.unobserve(element);
    }
    task.parts.forEach((part) => {
      const { added, contents } = part;
      for (const content of contents) if (!content.isConnected) contents.delete(content);
      if (added && (gone || !contents.size)) {
        concealPart(part);
        added.remove();
      }
    });
  }
}

/** @param {Document | ShadowRoot} root */
export function observe(root) {
  changes.observe(root, { childList: true, subtree: true, attributeFilter: ["data-ct-task"] });
  // Submit events do not leave a shadow root.
  (root === document ? window : root).addEventListener("submit", onSubmit, true);
  scan(root);
}

/** Takes in the page's changes. The API calls it so as not to act on a stale view of the page. */
export function catchUp(records = changes.takeRecords()) {
  sweep();
  for (const { attributeName, target, addedNodes } of records) {
    for (const node of attributeName ? [target] : addedNodes) {
      if (node instanceof Element && node.isConnected) scan(node);
    }
  }
}

export function watchPage() {
  changes = new MutationObserver(guard(catchUp));
  viewport = new IntersectionObserver(
    guard((entries) => {
      for (const { target, isIntersecting } of entries) {
        const task = byElement.get(target);
        if (task) task.seenAt = isIntersecting ? task.seenAt || now() : 0;
        if (isIntersecting && target.hasAttribute("data-ct-done")) {
          record("done");
          outlet?.send();
        }
      }
      turnToFirstInView();
    }),
  );
  // Before the page's own listeners, which may show the next task.
  listen(window, "click keydown pointerup change", noteUse);
  listen(window, "copy", onCopy);
  observe(document);
}
