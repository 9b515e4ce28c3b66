import { listen } from "../guard.js";
import { read, write } from "../storage.js";
import { pack } from "./pack.js";
import { shed } from "./shed.js";

/** @typedef {import("./pack.js").Load} Load */

/** Qualtrics blocks the participant's submit over 20,000 bytes. */
const DEFAULT_LIMIT = 19000;
/** How many events are given up at a time. */
const STEP = 25;

/** Characters of free text that a full field keeps. The platform has the whole of it. */
const TEXT_KEPT = 100;

/** @param {Load[]} loads */
function shortenText(loads) {
  for (const { answers = [] } of loads.flatMap((load) => load.events)) {
    for (const answer of /** @type {Answer[]} */ (answers)) {
      if (answer.kind === "text") answer.label = [...answer.label].slice(0, TEXT_KEPT).join("");
    }
  }
}

/**
 * Packs `loads` within `limit`, giving up long text first, then the oldest behavior, then answers.
 * @param {Load[]} loads
 * @param {number} limit
 */
function fit(loads, limit) {
  let value = pack(loads);
  if (value.length <= limit) return value;
  shortenText(loads);
  value = pack(loads);
  for (const load of loads) {
    for (let end = STEP; value.length > limit && end < load.events.length + STEP; end += STEP) {
      const kept = shed(load.events.slice(0, end));
      if (kept.length === Math.min(end, load.events.length)) continue;
      load.events.splice(0, end, ...kept);
      end = kept.length;
      value = pack(loads);
    }
  }
  while (value.length > limit && loads[0].events.length) {
    const dropped = /** @type {Recorded} */ (loads[0].events.shift());
    // Within a page load, the gap in sequence numbers counts the loss. A whole one needs telling.
    if (!loads[0].events.length && loads[1]) {
      loads.shift();
      const next = loads[0].events.find(isSubmit);
      if (next) next.dropped = dropped.seq + 1;
    }
    value = pack(loads);
  }
  return value;
}

/** @param {Recorded} event */
const isSubmit = (event) => event.type === "submit";

/**
 * Keeps events in a hidden field, which the platform stores with the worker's other answers.
 * @param {Options} options
 * @param {Page} page
 */
export function toField({ field = "crowdtell", limit = DEFAULT_LIMIT }, page) {
  const key = `crowdtell-field:${field}:${page.worker}`;
  /** @type {Load} */
  const own = { page, events: [] };
  /** @type {Load[]} With the tab's earlier page loads that no form has carried yet. */
  const loads = [...(read("sessionStorage", key) ?? []), own];
  /** A page that takes the value itself may keep only the latest, which must then hold it all. */
  let taken = false;
  let carried = -1;

  /**
   * @param {HTMLFormElement} [form]
   * @param {Event} [event] which the page may yet cancel
   */
  function send(form, event) {
    const value = fit(loads, limit);
    const selector = `[name="${CSS.escape(field)}"]`;
    if (form && !form.querySelector(selector)) {
      const input = Object.assign(document.createElement("input"), { type: "hidden", name: field });
      form.appendChild(input);
    }
    for (const root of form ? [document, form] : [document]) {
      for (const input of root.querySelectorAll(selector)) Object.assign(input, { value });
    }
    const last = own.events.filter(isSubmit).pop();
    if (form && last && !event) carried = last.seq;
    if (form && event) {
      // Added now, this runs after the page's own listeners and before anything is sent.
      const settle = (/** @type {Event} */ ended) =>
        ended === event && !event.defaultPrevented && send(form);
      const root = /** @type {EventTarget} */ (event.currentTarget);
      listen(root, "submit", settle, { capture: false, once: true });
    }
    const rest = { page, events: own.events.filter((event) => event.seq > carried) };
    const kept = carried < 0 || taken ? loads : [rest];
    write(
      "sessionStorage",
      key,
      kept.filter((load) => load.events.length),
    );
    return value;
  }

  return {
    add: (/** @type {Recorded} */ event) => own.events.push(event),
    send,
    sendNow: () => send(),
    flush: async () => !!send(),
    take() {
      taken = true;
      return send();
    },
  };
}
