// The second half of a double click or tap can land on the next page, and answer a task unseen.

/** In milliseconds. No one has read a task this soon. */
const TOO_SOON = 500;
/** In pixels. */
const FINGER = 40;
const LAST_PRESS = "crowdtell-press";

/**
 * Whether a press is on the button or the spot of the one before it, on whatever page that was.
 * @param {MouseEvent} event
 */
function repeatsLastPress({ clientX: x, clientY: y, target }) {
  const { textContent: text } = /** @type {Element} */ (target);
  try {
    const last = JSON.parse(sessionStorage.getItem(LAST_PRESS) ?? "{}");
    sessionStorage.setItem(LAST_PRESS, JSON.stringify({ x, y, text }));
    return text === last.text || Math.hypot(x - last.x, y - last.y) < FINGER;
  } catch {
    return true;
  }
}

export function ignoreSecondPress() {
  const shownAt = performance.now();
  const followsAPress = document.referrer === location.href;
  let begun = !document.querySelector("[data-ct-task]");
  const isTooSoon = () => followsAPress && !begun && performance.now() - shownAt < TOO_SOON;
  for (const type of ["input", "change", "crowdtell:reveal"]) {
    addEventListener(type, () => (begun = true), true);
  }

  // Not the click's own pointer, which Safari calls a mouse even for a tap.
  let pointerType = "";
  addEventListener("pointerdown", (event) => (pointerType = event.pointerType), true);

  /** @param {MouseEvent} event */
  function onClick(event) {
    const { target, detail } = event;
    if (!(/** @type {Element} */ (target).matches("button:not([data-ct-button])"))) return;
    // A mouse counts its clicks across pages. A tap on a new page is always the first.
    const repeats = repeatsLastPress(event) && pointerType !== "mouse" && isTooSoon();
    if (detail > 1 || repeats) event.preventDefault();
  }

  /** @param {KeyboardEvent} event */
  function onKey(event) {
    if (event.key !== "Enter" || !isTooSoon()) return;
    event.preventDefault();
    event.stopPropagation();
  }

  addEventListener("click", onClick, true);
  addEventListener("keydown", onKey, true);
}
