/**
 * A key for each answer, and Enter to submit. Focus stays put, so Space still shows the content.
 * @param {HTMLFormElement} form
 * @param {() => boolean} isBusy
 */
export function watchKeys(form, isBusy) {
  /** @param {KeyboardEvent} event */
  function onKey(event) {
    const { key, code, target } = event;
    if (event.ctrlKey || event.metaKey || event.altKey || event.repeat || isBusy()) return;
    // Not `form.contains`, which a question of that name would hide.
    if (target !== document.body && /** @type {Element} */ (target).closest("form") !== form)
      return;
    if (key === "Enter" && form.querySelector(":checked")) {
      event.preventDefault();
      event.stopPropagation();
      form.requestSubmit();
      return;
    }
    // Some layouts need Shift for digits, so these go by the key's place.
    const pressed = /^Digit(\d)$/.exec(code)?.[1] ?? key.toLowerCase();
    /** @type {HTMLInputElement?} */
    const input = form.querySelector(`[data-key="${CSS.escape(pressed)}"] input`);
    if (!input) return;
    event.preventDefault();
    input.checked = input.type === "radio" || !input.checked;
    input.dispatchEvent(new Event("change", { bubbles: true }));
  }
  document.addEventListener("keydown", onKey, true);
}
