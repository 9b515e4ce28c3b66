import { guard } from "./guard.js";

// Merely reading `localStorage` throws in some frames, and writing throws when it is full.
// The snippet then works from memory alone.

/** @typedef {"localStorage" | "sessionStorage"} Area */

export const read = guard((/** @type {Area} */ area, /** @type {string} */ key) =>
  JSON.parse(window[area][key] ?? "null"),
);

export const write = guard(
  (/** @type {Area} */ area, /** @type {string} */ key, /** @type {unknown} */ value) => {
    window[area][key] = JSON.stringify(value);
  },
);
