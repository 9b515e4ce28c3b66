// The keyboard on a task page: Space shows the content, a key chooses, and Enter sends.
// A text field and a player keep their own keys.

const NEXT_DIGIT_WITHIN = 1000;
const PART_OF_A_NUMBER = /^[\d.,-]$/;

/**
 * @param {HTMLFormElement} form
 * @param {() => boolean} isBusy
 */
export function watchKeys(form, isBusy) {
  const choose = chooser(form);
  const onSpace = revealer(form);

  /** @param {KeyboardEvent} event */
  function onKey(event) {
    const { key, code } = event;
    const target = /** @type {HTMLInputElement} */ (event.target);
    // Not `form.contains`, which a question of that name would hide.
    const isOurs = target === document.body || target.closest("form") === form;
    if (!isOurs || !event.isTrusted) return;
    if (target.matches("textarea, audio") && !isBusy()) {
      const sends = key === "Enter" && (event.ctrlKey || event.metaKey) && !event.isComposing;
      if (sends && event.type === "keydown" && !event.repeat) form.requestSubmit();
      return;
    }
    if (key === " ") return onSpace(event);
    if (event.type === "keyup" || event.ctrlKey || event.metaKey || event.altKey) return;
    if (key === "Enter" || isBusy()) {
      if (key !== "Tab" && !/^F\d/.test(key)) keepFromPage(event);
      if (!event.repeat && !isBusy()) form.requestSubmit();
      return;
    }
    if (event.repeat || (target.type === "number" && PART_OF_A_NUMBER.test(key))) return;
    // Space is taken, so a box that has the focus needs another key.
    if (key === "ArrowRight" && target.type === "checkbox") return set(target, !target.checked);
    // Some layouts need Shift for digits, so these go by the key's place.
    const digit = key === "-" ? undefined : /^Digit(\d)$/.exec(code)?.[1];
    if (choose(digit ?? key.toLowerCase())) event.preventDefault();
  }
  document.addEventListener("keydown", onKey, true);
  document.addEventListener("keyup", onKey, true);
}

/** @param {Event} event */
function keepFromPage(event) {
  event.preventDefault();
  event.stopPropagation();
}

/**
 * Returns what Space does. It works a button wherever the focus is, and so never ticks an answer or
 * sends one. A pair's two buttons take turns.
 * @param {HTMLFormElement} form
 */
function revealer(form) {
  let turn = 0;
  return (/** @type {KeyboardEvent} */ event) => {
    const buttons = /** @type {HTMLElement[]} */ ([...form.querySelectorAll("[data-ct-button]")]);
    if (!buttons[0] && event.target === document.body) return;
    keepFromPage(event);
    if (!buttons[0] || event.repeat) return;
    const focused = buttons.indexOf(/** @type {HTMLElement} */ (event.target));
    if (focused >= 0) turn = focused;
    const button = buttons[turn];
    const unhandled = button.dispatchEvent(
      new KeyboardEvent(event.type, { key: " ", cancelable: true }),
    );
    // A button that is not to be held has no use for the key itself.
    if (unhandled && event.type === "keydown") button.click();
    if (event.type === "keydown") return;
    turn = (turn + 1) % buttons.length;
    const isOpen = buttons.every((each) => each.getAttribute("aria-expanded") === "true");
    /** @type {HTMLElement?} */
    const field = isOpen ? form.querySelector("fieldset:first-of-type textarea") : null;
    if (field || focused >= 0) (field ?? buttons[turn]).focus({ preventScroll: !field });
  };
}

/** @type {(input: HTMLInputElement, checked: boolean) => void} */
function set(input, checked) {
  input.checked = checked;
  input.dispatchEvent(new Event("change", { bubbles: true }));
}

/**
 * Returns a function that acts on a key, and says whether it has used the key up.
 * @param {HTMLFormElement} form
 */
function chooser(form) {
  /** @type {{ key: string, at: number, input?: HTMLInputElement }} */
  let last = { key: "", at: -Infinity };
  /** @type {(within: Element, selector: string) => HTMLInputElement[]} */
  const all = (within, selector) => /** @type {any} */ ([...within.querySelectorAll(selector)]);
  /** @param {string} key */
  const keyed = (key) => `[data-key="${CSS.escape(key)}"] input`;
  /** @param {HTMLInputElement} [input] */
  const questionOf = (input) => input?.closest("fieldset");

  /**
   * Where questions share a key, as two scales do, it answers the first that is still open.
   * @param {HTMLInputElement[]} inputs
   */
  const pick = (inputs) =>
    inputs.find((input) => input.validity.valueMissing) ??
    inputs.find((input) => questionOf(input)?.matches(":focus-within")) ??
    inputs.at(-1);

  return (/** @type {string} */ key) => {
    // "1" and then "0" is 10, and "-" and then "2" is -2.
    const recent = performance.now() - last.at < NEXT_DIGIT_WITHIN;
    const longer = recent ? all(questionOf(last.input) ?? form, keyed(last.key + key)) : [];
    if (longer[0] && last.input?.type === "checkbox") set(last.input, !last.input.checked);
    const fields = PART_OF_A_NUMBER.test(key) ? ", [type=number]" : "";
    const input = pick(longer[0] ? longer : all(form, keyed(key) + fields));
    last = { key: longer[0] ? last.key + key : key, at: performance.now(), input };
    if (input?.type === "number") {
      // The key is then typed there, in place of any earlier number.
      input.focus();
      input.select();
      return false;
    }
    if (input) set(input, input.type === "radio" || !input.checked);
    return Boolean(input);
  };
}
