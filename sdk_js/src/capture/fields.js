// Which form fields are answers, and what they hold.
// A field's name hides a form's property of that name, so only unlikely ones are used on tasks.

import { isUnanswered } from "./defaults.js";

const MAX_TEXT_LENGTH = 20000;

/**
 * @param {string} question
 * @param {Label} value
 * @returns {Answer}
 */
export function toAnswer(question, value) {
  /** The collector refuses longer text. @param {unknown} text */
  const clean = (text) => `${text}`.slice(0, MAX_TEXT_LENGTH);
  if (Array.isArray(value)) return { question, kind: "multi", label: value.map(clean) };
  if (typeof value !== "object") return { question, kind: "single", label: clean(value) };
  if ("rating" in value) return { question, kind: "rating", label: clean(value.rating) };
  if (!("winner" in value)) return { question, kind: "text", label: clean(value.text) };
  return {
    question,
    kind: "pair",
    label: clean(value.winner),
    left: clean(value.left),
    right: clean(value.right),
  };
}

/** @param {Element} element */
export const taskAround = (element) => Element.prototype.closest.call(element, "[data-ct-task]");

/** The side of a pair, or else the task. @param {Element} element */
export const partAround = (element) =>
  Element.prototype.closest.call(element, "[data-ct-side],[data-ct-task]");

/** Left, and then right. @param {any} task its element */
export const sidesOf = (task) => [...task.querySelectorAll("[data-ct-side]")];

/** @param {any} field */
export const questionOf = (field) =>
  field.closest("[data-ct-answer]")?.getAttribute("data-ct-answer") || field.name || "label";

/**
 * How a list's first option asks for a choice, unless the next is alike: "Choose A", "Choose B".
 * @param {any} option
 */
const isPrompt = (option) =>
  option?.disabled || /^\W*(please|select|choose)\b|^--.*-$/i.test(option?.text);

/** @param {any} field */
const sharesName = ({ form, name }) => form?.[name]?.length;

/**
 * A form's fields can lie outside it: by their `form` attribute, or when it is written in a table.
 * @param {Element} element
 * @returns {Iterable<any>}
 */
const fieldsOf = (element) =>
  element instanceof HTMLFormElement
    ? Reflect.get(HTMLFormElement.prototype, "elements", element)
    : element.querySelectorAll("input,select,textarea,button");

/** @param {any} button */
const isAside = (button) =>
  button.closest("[data-ct-ignore]") ||
  (button.formNoValidate && !button.hasAttribute("data-ct-answer"));

/**
 * Whether a button such as Skip sends the form, while another one is there to give the answer.
 * @param {HTMLFormElement} form
 * @param {Element?} [button]
 */
export const isSkip = (form, button) =>
  button &&
  isAside(button) &&
  [...fieldsOf(form)].some(
    (field) =>
      /submit|button/.test(field.type) && !isAside(field) && !field.matches("[data-ct-button]"),
  );

/** The mark makes no answer of text, such as a comment beside a scale. @param {any} field */
const isRating = (field) =>
  field.type === "range" ||
  (/radio|select|submit|number/.test(field.type) && field.closest("[data-ct-kind=rating]"));

/**
 * @param {any} field
 * @param {string} value
 * @param {Element | undefined} element the task's
 */
function labelOf(field, value, element) {
  if (isRating(field) || field.type === "number") return { rating: value };
  if (!/radio|select|submit/.test(field.type)) return { text: value };
  const sides = field.closest("[data-ct-kind=pair]") ? sidesOf(element) : [];
  const [left, right] = sides.map((side) => side.getAttribute("data-ct-side"));
  return left && right ? { left, right, winner: value } : value;
}

/**
 * Choices and sliders are answers unless ignored. What is typed is one only where it is marked.
 * @param {Task} task
 * @param {Element | null} [submitter] the button that submits the form
 */
export function readAnswers(task, submitter) {
  const { element } = task;
  /** @type {Map<string, any>} */
  const values = new Map();
  /** @type {any} */
  let pressed;
  let hasSingleChoice = false;
  for (const field of element ? fieldsOf(element) : []) {
    if ((field.closest("[data-ct-ignore],[data-ct-task]") ?? element) !== element) continue;
    const { type, value, checked } = field;
    const question = questionOf(field);
    const marked = field.closest("[data-ct-answer]");
    if (isUnanswered(task, field, question)) continue;
    const label = value && labelOf(field, value, element);
    if (type === "checkbox" || type === "select-multiple") {
      // A lone box that must be ticked is a consent, and says nothing of the task.
      if (field.required && !marked && !sharesName(field)) continue;
      const ticked = [...(field.selectedOptions ?? (checked ? [field] : []))];
      // "on" is the value of a box that has none, but in a group it is a label like any other.
      const labels = ticked.map(
        (box) => (box.value === "on" && !sharesName(box) && box.name) || box.value,
      );
      values.set(question, [values.get(question) ?? [], labels].flat());
    } else if (type === "radio") {
      hasSingleChoice = true;
      values.set(question, checked ? label : values.get(question));
    } else if (type === "submit") {
      if (field === submitter && value) pressed = field;
    } else if (type === "select-one") {
      hasSingleChoice = true;
      const prompts = !field.selectedIndex && isPrompt(field[0]) && !isPrompt(field[1]);
      values.set(question, !prompts && label);
    } else if (marked || isRating(field)) {
      if (!value || /password|hidden|file|button|reset|output/.test(type)) continue;
      // A page's "show password" switch turns the field into plain text.
      if (/password/.test(field.autocomplete)) continue;
      values.set(question, label);
    }
  }
  // <button name="label" value="yes"> is an answer, unless it looks like a mere "Save" or "Skip".
  const isChoice = pressed?.name && (!values.size || (!hasSingleChoice && sharesName(pressed)));
  if (isChoice || pressed?.hasAttribute("data-ct-answer")) {
    values.set(questionOf(pressed), labelOf(pressed, pressed.value, element));
  }
  return [...values].filter(([, value]) => value).map((entry) => toAnswer(...entry));
}
