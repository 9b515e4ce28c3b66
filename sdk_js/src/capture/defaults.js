// Fields hold values that nobody gave: a slider where it began, and boxes that were never shown.
import { previous } from "./previous.js";

/** @type {Set<any>} Fields that were not displayed at any time when the worker acted. */
export const unseen = new Set();
const used = new WeakSet();

/** A browser too old to tell counts everything as displayed. @param {any} element */
const isDisplayed = (element) => element?.checkVisibility?.({ visibilityProperty: true }) ?? true;

/** @param {Event} event */
export function noteUse(event) {
  // Tab passes over a slider, and a click on its label is passed on to it. Neither is a use.
  if (!/click|key/.test(event.type)) used.add(event.composedPath()[0]);
  for (const field of unseen) {
    // Pages often hide a field behind its label.
    if (!field.isConnected || [field, field.parentNode].some(isDisplayed)) {
      unseen.delete(field);
    }
  }
}

/**
 * @param {Task} task
 * @param {any} field
 * @param {string} question
 */
export function isUnanswered({ id }, field, question) {
  if (field.type === "range") {
    // A form that the server draws again has its sliders where the worker left them.
    const given = new Map(previous).get(id)?.find((answer) => answer.question === question);
    return !used.has(field) && given?.label !== field.value;
  }
  return unseen.has(field) && !(field.checked > field.defaultChecked || field.selectedIndex > 0);
}
