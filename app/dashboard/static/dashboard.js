// Keeps the parts marked `data-live` current, by fetching the page again.
const EVERY = 2000;

const toggle = /** @type {HTMLElement} */ (document.querySelector("#live"));
const offline = /** @type {HTMLElement} */ (document.querySelector("#offline"));

/** What is being read, pressed or typed in stays put. @param {Element} part */
function isInUse(part) {
  const selection = getSelection();
  const selected = selection && !selection.isCollapsed && selection.containsNode(part, true);
  return selected || part.matches(":active") || part.querySelector(":focus-visible");
}

/** @returns {Promise<string>} what went wrong, if anything */
async function update() {
  const reply = await fetch(location.href).catch(() => null);
  if (reply?.status === 401) return "You are signed out. Reload the page to sign in.";
  const text = reply?.ok && (await reply.text().catch(() => null));
  if (!text) return "The collector does not answer, so this page is out of date.";
  const fresh = new DOMParser().parseFromString(text, "text/html");
  for (const part of document.querySelectorAll("[data-live]")) {
    const next = fresh.getElementById(part.id);
    if (!next) location.reload();
    else if (!next.isEqualNode(part) && !isInUse(part)) part.replaceWith(next);
  }
  return "";
}

async function keepUpdating() {
  if (!document.hidden && toggle.querySelector(":checked")) {
    const fault = await update();
    offline.hidden = !fault;
    if (offline.textContent !== fault) offline.textContent = fault;
  }
  setTimeout(keepUpdating, EVERY);
}

if (document.querySelector("[data-live]")) {
  toggle.hidden = false;
  setTimeout(keepUpdating, EVERY);
}
