// What this tab last submitted, which the next page load needs too.
import { read, write } from "../storage.js";
import { outlet } from "./log.js";

let key = "";
/** @type {[string, Answer[]][]} Each task's id and answers. */
export let previous = [];

/** @param {string} worker */
export function recallPrevious(worker) {
  key = `crowdtell-submit:${worker}`;
  previous = read("sessionStorage", key) ?? [];
}

/** @param {[string, Answer[]][]} submits */
export function setPrevious(submits) {
  previous = submits;
  if (outlet) write("sessionStorage", key, previous);
}
