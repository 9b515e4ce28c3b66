// Sends a page's forms, and waits out any outage, so that no one ends on the browser's error page.

const RETRY = 1500;
const TIMEOUT = 10000;
const SLOW = 2500;
const UNSENT = `crowdtell-unsent:${location.pathname}`;

/** @typedef {[string, string][]} Fields */

export let sending = false;

/** @param {string} text */
function say(text) {
  /** @type {Element} */ (document.querySelector("[role=status]")).textContent = text;
}

async function isReachable() {
  const signal = AbortSignal.timeout?.(TIMEOUT);
  const reply = await fetch("../health", { cache: "no-store", signal }).catch(() => null);
  return reply?.ok;
}

export async function untilReachable() {
  while (!(await isReachable())) await new Promise((resolve) => setTimeout(resolve, RETRY));
}

/**
 * An answer is kept in the browser until it goes, so that a reload does not ask for it again.
 * @param {Fields} [fields] none forgets it
 */
function keep(fields) {
  try {
    if (fields) localStorage.setItem(UNSENT, JSON.stringify([location.search, fields]));
    else localStorage.removeItem(UNSENT);
  } catch {
    // The collector then tells the worker that their first answer stands.
  }
}

/**
 * The answer to this very task that an earlier load of the page could not send.
 * @param {HTMLFormElement} form
 * @returns {Fields | undefined}
 */
export function unsentAnswer(form) {
  try {
    const [query, fields] = JSON.parse(localStorage.getItem(UNSENT) ?? "[]");
    const [then, now] = [new Map(fields), new FormData(form)];
    const isSame = ["ct_task", "ct_job"].every((name) => then.get(name) === now.get(name));
    return isSame && query === location.search ? fields : undefined;
  } catch {
    return undefined;
  }
}

/**
 * The snippet's events go first. The form then carries the answer too, in case they did not arrive.
 * @param {Fields} fields
 */
export async function send(fields) {
  sending = true;
  document.querySelector("main")?.setAttribute("aria-busy", "true");
  const isAnswer = fields.some(([name]) => name === "ct_task");
  if (isAnswer) keep(fields);
  // By the clock, since a collector that hangs gives no error.
  const what = isAnswer ? "your answer will be sent" : "it will go on";
  setTimeout(
    say,
    SLOW,
    `The connection is lost or slow. Keep this page open, and ${what} when it is back.`,
  );

  // With nothing to deliver, a flush says nothing of the collector.
  const delivered = await window.crowdtell?.flush(RETRY);
  await untilReachable();
  if (!delivered) await window.crowdtell?.flush(RETRY);
  if (isAnswer) keep();
  post(fields);
}

/** @param {Fields} fields */
function post(fields) {
  const form = Object.assign(document.createElement("form"), { method: "post" });
  for (const [name, value] of fields) {
    form.append(Object.assign(document.createElement("input"), { type: "hidden", name, value }));
  }
  document.body.append(form);
  // A question named "submit" would hide the form's own method.
  HTMLFormElement.prototype.submit.call(form);
}
