// What is wrongly set up, each with its fix.
import { tasks } from "../capture/attention.js";
import { questionOf, sidesOf } from "../capture/fields.js";
import { outlet } from "../capture/log.js";
import { isFilled, variantsOf } from "../identity.js";
import { namingProblems } from "./naming.js";

const VARIANTS = ["hold", "toggle", "hover", "none"];
const MAX_ID_LENGTH = 512;
/** What is left of a template or a script in a part of an id. */
const PLACEHOLDER = /[$#]\{|\{[{%]|<[%?]|\[object |(^|[^a-z])(undefined|null|None|NaN)$/;

/** @param {Options} options @param {Page | undefined} page */
function* setupProblems(options, page) {
  if (!options.project && !options.field) yield "The script tag has no data-project.";
  for (const name of variantsOf(options)) {
    if (!VARIANTS.includes(name)) yield `"${name}" is not a variant: use ${VARIANTS.join(", ")}.`;
  }
  if (!outlet) yield "Nothing is recorded until the page calls crowdtell.consent().";
  if (page?.worker.startsWith("anonymous-")) {
    yield "No worker id: add ?worker=ID to the address, or data-worker to the script tag.";
  }
  if (page && !page.browser) yield "Storage is blocked, so a reload loses what is not yet sent.";
}

function* pageProblems() {
  if (!tasks.size) yield "No task: give each one's form a data-ct-task with its id.";
  if (document.querySelector("[data-ct-task='']")) yield "A data-ct-task has no id.";
  if (document.querySelector("[data-ct-reveal]:not([data-ct-state])")) {
    yield "A data-ct-reveal is outside every task, so it is not concealed.";
  }
  const seen = new Set();
  for (const { id } of tasks) {
    if (seen.has(id)) yield `Two tasks have the id "${id}".`;
    if (!isFilled(id) || PLACEHOLDER.test(id)) {
      yield `The task id "${id}" was never filled in, so all tasks would count as one.`;
    }
    if (id.length > MAX_ID_LENGTH) yield `A task's id is over ${MAX_ID_LENGTH} characters long.`;
    seen.add(id);
  }
}

/** @param {string} id @param {Element} element @param {HTMLInputElement} field */
function* pairProblems(id, element, { type, value }) {
  const sides = sidesOf(element).map((side) => side.getAttribute("data-ct-side"));
  if (sides.length !== 2 || sides[0] === sides[1] || !sides.every(isFilled)) {
    yield `The pair "${id}" needs two elements with data-ct-side, each with its item's id.`;
  } else if (/radio|submit/.test(type) && ![...sides, "left", "right", "tie"].includes(value)) {
    yield `In the pair "${id}", the value "${value}" is not an item's id, left, right or tie.`;
  }
}

function* fieldProblems() {
  /** @type {Map<unknown, Map<string, string>>} The task that has each radio name, by form. */
  const radios = new Map();
  for (const { id, element } of tasks) {
    if (!element) continue;
    const fields = /** @type {HTMLInputElement[]} */ ([
      ...element.querySelectorAll("input,select,textarea,button[name]"),
    ]).filter((field) => field.type !== "hidden" && !field.closest("[data-ct-ignore]"));
    if (!fields.some((field) => field.form)) {
      yield `Task "${id}" has no answer in a form, so the page must call crowdtell.submit().`;
    }
    for (const field of fields) {
      const marks = field.type === "number" ? ",[data-ct-kind=rating]" : "";
      if (/^text|number/.test(field.type) && !field.closest(`[data-ct-answer]${marks}`)) {
        yield `What is typed in "${questionOf(field)}" is not recorded. If it is an answer, add data-ct-answer; if not, data-ct-ignore.`;
      }
      const kind = field.closest("[data-ct-kind]")?.getAttribute("data-ct-kind") ?? "rating";
      if (kind === "pair") yield* pairProblems(id, element, field);
      else if (kind !== "rating")
        yield `data-ct-kind can only be "rating" or "pair", not "${kind}".`;
      if (field.type !== "radio") continue;
      if (!field.hasAttribute("value")) yield `A radio button of "${field.name}" has no value.`;
      const owners = radios.get(field.form) ?? new Map();
      if ((owners.get(field.name) ?? id) !== id) {
        yield `Tasks in one form share the radio name "${field.name}", so only one can be answered.`;
      }
      radios.set(field.form, owners.set(field.name, id));
    }
  }
}

/** @param {Options} options @param {Page | undefined} page */
export const findProblems = (options, page) => [
  ...setupProblems(options, page),
  ...pageProblems(),
  ...new Set(fieldProblems()),
  ...namingProblems(),
];

/**
 * Posts a batch with no events, and says what is wrong with the reply, if anything.
 * @param {Options} options
 * @param {Page} page
 */
export async function probeCollector({ project, collector = "" }, page) {
  const url = collector.replace(/\/?$/, "/events");
  try {
    const body = JSON.stringify({ v: 1, project, page, events: [] });
    const reply = await fetch(url, { method: "POST", body, credentials: "omit" });
    if (reply.ok) return;
    const { error } = await reply.json().catch(() => ({}));
    return `${url} answered ${reply.status}. ${error ?? "Is it a crowdtell collector?"}`;
  } catch {
    return `${url} cannot be reached. Is it running, and does the page's connect-src allow it?`;
  }
}
