// What the workers' pages add to plain forms, which work without it.
import { loadOnPress } from "./content.js";
import { watchKeys } from "./keys.js";

const RETRY = 1500;
const TIME_TO_READ = 3000;

/** @type {(selector: string) => any} */
const find = (selector) => document.querySelector(selector);

async function isReachable() {
  const reply = await fetch("../health", { cache: "no-store" }).catch(() => null);
  return reply?.ok;
}

/** @param {() => void} [meanwhile] */
async function untilReachable(meanwhile) {
  while (!(await isReachable())) {
    meanwhile?.();
    await new Promise((resolve) => setTimeout(resolve, RETRY));
  }
}

let sending = false;

/**
 * The snippet's events go first. The form then carries the answer too, in case they did not arrive.
 * @param {HTMLFormElement} form
 */
async function send(form) {
  sending = true;
  find("main").setAttribute("aria-busy", "true");
  if (!(await window.crowdtell?.flush(RETRY))) {
    await untilReachable(() => {
      find("[role=status]").textContent =
        "The connection is lost. Keep this page open, and your answer will be sent when it is back.";
    });
    await window.crowdtell?.flush();
  }
  HTMLFormElement.prototype.submit.call(form);
}

/** @param {HTMLFormElement} form */
function runTask(form) {
  /** @type {HTMLFormElement?} */
  const report = find("#report");
  for (const own of [form, report]) {
    own?.addEventListener("submit", (event) => {
      event.preventDefault();
      if (sending) return;
      if (own === report) reportUndisplayed(form, own);
      send(own);
    });
  }
  // An answer that is on its way can no longer be changed.
  form.addEventListener("click", (event) => sending && event.preventDefault(), true);
  watchKeys(form, () => sending);
  loadOnPress(form);
  const button = find("[data-ct-button]");
  (button ?? find("fieldset input")).focus({ preventScroll: true });
  // The snippet keeps a touch from panning only on a button that is to be held.
  if (button) find(`[data-hint=${button.style.touchAction ? "hold" : "press"}]`).hidden = false;
  find("[data-hint=box]").hidden = !find("label:not([data-key]) [type=checkbox]");
}

/**
 * @param {HTMLFormElement} form
 * @param {HTMLFormElement} report
 */
function reportUndisplayed(form, report) {
  const answers = JSON.parse(report.dataset.answers ?? "[]");
  window.crowdtell?.submit(form.getAttribute("data-ct-task") ?? "", Object.fromEntries(answers));
}

/** A link with no id gets a random one, which this browser keeps so that the worker can resume. */
function enterAnonymously() {
  const key = `crowdtell-worker:${location.pathname}`;
  let worker = `guest-${crypto.getRandomValues(new BigUint64Array(1))[0].toString(36)}`;
  try {
    worker = localStorage.getItem(key) ?? worker;
    localStorage.setItem(key, worker);
  } catch {
    // The id is still in the address.
  }
  const address = new URL(location.href);
  address.searchParams.set("worker", worker);
  find("#welcome").hidden = true;
  location.replace(address);
}

/**
 * The second half of a double click can land on the next page, and answer a task unseen.
 * @param {MouseEvent} event
 */
function ignoreSecondClick(event) {
  const target = /** @type {Element} */ (event.target);
  if (event.detail > 1 && target.matches("button:not([data-ct-button])")) event.preventDefault();
}

addEventListener("click", ignoreSecondClick, true);
if (find("[data-ct-task]")) runTask(find("[data-ct-task]"));
if (find("#welcome")) enterAnonymously();
if (find("[data-leave]")) setTimeout(() => find("[data-leave]").click(), TIME_TO_READ);
if (find("[data-retry]")) {
  const seconds = find("[data-retry]").dataset.retry;
  setTimeout(() => untilReachable().then(() => location.reload()), seconds * 1000);
}
// Back and Reload then ask for the worker's present step, and not to send a form again.
history.replaceState(null, "", location.href);
// A page restored by the Back button shows a task that is already answered.
addEventListener("pageshow", (event) => event.persisted && location.replace(location.href));
