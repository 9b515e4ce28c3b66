// Which form fields are answers, and what they hold.
// A field's name hides a form's property of that name, so only unlikely ones are used on tasks.

const MAX_TEXT_LENGTH = 20000;

/**
 * @param {string} question
 * @param {Label} value
 * @returns {Answer}
 */
export function toAnswer(question, value) {
  /** The collector refuses longer text, and half of a surrogate pair. @param {unknown} text */
  const clean = (text) => `${text}`.slice(0, MAX_TEXT_LENGTH).replace(/\p{Cs}/gu, "\ufffd");
  if (Array.isArray(value)) return { question, kind: "multi", label: value.map(clean) };
  if (typeof value === "object") return { question, kind: "text", label: clean(value.text) };
  return { question, kind: "single", label: clean(value) };
}

/** @param {Element} element */
export const taskAround = (element) => Element.prototype.closest.call(element, "[data-ct-task]");

/** @param {any} field */
export const questionOf = (field) =>
  field.closest("[data-ct-answer]")?.getAttribute("data-ct-answer") || field.name || "label";

/**
 * Choices are answers unless ignored. Typed text is one only where it is marked as one.
 * @param {Task} task
 * @param {Element | null} [submitter] the button that submits the form
 */
export function readAnswers({ element }, submitter) {
  /** @type {Map<string, any>} */
  const values = new Map();
  /** @type {any} */
  let pressed;
  for (const field of /** @type {Iterable<any>} */ (
    element?.querySelectorAll("input,select,textarea,button") ?? []
  )) {
    if (field.closest("[data-ct-ignore],[data-ct-task]") !== element) continue;
    const { type, value, checked } = field;
    const question = questionOf(field);
    const marked = field.closest("[data-ct-answer]");
    if (type === "checkbox" || type === "select-multiple") {
      const ticked = [...(field.selectedOptions ?? (checked ? [field] : []))];
      const labels = ticked.map((box) => (box.value === "on" && box.name) || box.value);
      values.set(question, [values.get(question) ?? [], labels].flat());
    } else if (type === "radio") {
      values.set(question, checked ? value : values.get(question));
    } else if (type === "submit") {
      if (field === submitter && value) pressed = field;
    } else if (type === "select-one" || (marked && type === "range")) {
      values.set(question, value);
    } else if (marked && value && !/password|hidden|file|button|reset/.test(type)) {
      // A page's "show password" switch turns the field into plain text.
      if (!/password/.test(field.autocomplete)) values.set(question, { text: value });
    }
  }
  // <button name="label" value="yes"> is the answer where nothing else is, or where it is marked.
  if (pressed && ((pressed.name && !values.size) || pressed.hasAttribute("data-ct-answer"))) {
    values.set(questionOf(pressed), pressed.value);
  }
  return [...values].filter(([, value]) => value).map((entry) => toAnswer(...entry));
}
