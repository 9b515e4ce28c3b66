// What the workers' pages add to plain forms, which work without it.
import { contentState, watchContent } from "./content.js";
import { watchKeys } from "./keys.js";
import { ignoreSecondPress } from "./second-press.js";
import { send, sending, unsentAnswer, untilReachable } from "./send.js";

const TIME_TO_READ = 3000;
const YEAR = 365 * 86400;
/** @type {Record<string, (value: string) => object>} How the snippet's API tells the kinds apart. */
const AS_LABEL = {
  rating: (rating) => ({ rating }),
  pair: (winner) => ({ left: "left", right: "right", winner }),
  text: (text) => ({ text }),
};

/** @type {(selector: string) => any} */
const find = (selector) => document.querySelector(selector);

/** @param {SubmitEvent} event */
function onSubmit(event) {
  const form = /** @type {HTMLFormElement} */ (event.target);
  if (form.getAttribute("method") !== "post") return;
  event.preventDefault();
  if (sending) return;
  if (form === find("#report")) reportUndisplayed(form);
  const fields = /** @type {[string, string][]} */ ([...new FormData(form)]);
  const button = /** @type {HTMLButtonElement?} */ (event.submitter);
  if (button?.name) fields.push([button.name, button.value]);
  send(fields);
}

/** @param {HTMLFormElement} form */
function runTask(form) {
  // An answer that is on its way can no longer be changed.
  form.addEventListener("click", (event) => sending && event.preventDefault(), true);
  const unsent = unsentAnswer(form);
  if (unsent) {
    find("main").classList.add("answered");
    return send(unsent);
  }
  watchKeys(form, () => sending);
  watchContent(form);
  const button = find("[data-ct-button]");
  (button ?? find("fieldset input, fieldset textarea")).focus({ preventScroll: true });
  // The snippet keeps a touch from panning only on a button that is to be held.
  if (button) find(`[data-hint=${button.style.touchAction ? "hold" : "press"}]`).hidden = false;
  find("[data-hint=box]").hidden = !find("label:not([data-key]) [type=checkbox]");
  find("[data-hint=text]").hidden = !find("textarea");
  form.addEventListener("input", refuseBlank);
}

/** Spaces alone satisfy `required`. @param {Event} event */
function refuseBlank({ target }) {
  if (!(target instanceof HTMLTextAreaElement && target.required)) return;
  target.setCustomValidity(target.value.trim() ? "" : "Please type your answer.");
}

/** @param {HTMLFormElement} report */
function reportUndisplayed(report) {
  const task = find("[data-ct-task]").getAttribute("data-ct-task");
  /** @type {[string, string, any][]} */
  const given = JSON.parse(report.dataset.answers ?? "[]");
  const answers = given.map(([question, kind, label]) => [
    question,
    AS_LABEL[kind]?.(label) ?? label,
  ]);
  // The empty entry keeps a lone question named "text" from being read as a typed answer.
  window.crowdtell?.submit(task, Object.fromEntries([...answers, ["ct_", ""]]));
  find("[name=ct_content]").value = contentState();
}

/** A link with no id gets a random one, which this browser keeps so that the worker can resume. */
function enterAsGuest() {
  const key = `crowdtell-worker:${location.pathname}`;
  let worker = `guest-${crypto.getRandomValues(new BigUint64Array(1))[0].toString(36)}`;
  try {
    worker = localStorage.getItem(key) ?? worker;
    localStorage.setItem(key, worker);
  } catch {
    // The cookie alone will do.
  }
  const cookie = `crowdtell_guest=${worker}`;
  // Where no cookie reaches the collector, the page's form asks for a name.
  if (document.cookie.includes(cookie)) return;
  const inFrames = location.protocol === "https:" ? "; samesite=none; secure; partitioned" : "";
  // biome-ignore lint/suspicious/noDocumentCookie: the newer interface needs HTTPS
  document.cookie = `${cookie}; path=${location.pathname}; max-age=${YEAR}${inFrames}`;
  if (!document.cookie.includes(cookie)) return;
  find("#welcome").hidden = true;
  location.reload();
}

ignoreSecondPress();
addEventListener("submit", onSubmit);
// Back and Reload then ask for the worker's present step, and not to send a form again.
history.replaceState(null, "", location.href);
if (find("[data-ct-task]")) runTask(find("[data-ct-task]"));
if (find("#welcome")) enterAsGuest();
if (find("[data-leave]")) setTimeout(() => find("[data-leave]").click(), TIME_TO_READ);
if (find("[data-retry]")) {
  const seconds = find("[data-retry]").dataset.retry;
  setTimeout(() => untilReachable().then(() => sending || location.reload()), seconds * 1000);
}
// A page restored by the Back button shows a task that is already answered.
addEventListener("pageshow", (event) => event.persisted && location.replace(location.href));
