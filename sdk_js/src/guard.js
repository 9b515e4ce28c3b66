/** @type {Set<(error: unknown) => void>} */
export const errorWatchers = new Set();

/**
 * Wraps all that the browser or the host page calls, so that no fault of ours reaches the page.
 * @template {unknown[]} A, R
 * @param {(...args: A) => R} action
 * @returns {(...args: A) => R | undefined}
 */
export const guard =
  (action) =>
  (...args) => {
    try {
      return action(...args);
    } catch (error) {
      if (DEBUG) for (const watch of errorWatchers) watch(error);
    }
  };

/**
 * Listens in the capture phase, where a page that stops propagation cannot hide an event.
 * @param {EventTarget} target
 * @param {string} types separated by spaces
 * @param {(event: any) => unknown} listener
 * @param {AddEventListenerOptions} [options]
 */
export function listen(target, types, listener, options) {
  for (const type of types.split(" ")) {
    target.addEventListener(type, guard(listener), { capture: true, ...options });
  }
}

/**
 * Hears of calls to a built-in method that fires no event. The method works as before.
 * @param {any} prototype
 * @param {string} name
 * @param {((self: any) => unknown)?} before
 * @param {(result: any) => unknown} [after]
 */
export function interceptCalls(prototype, name, before, after) {
  const original = prototype[name];
  prototype[name] = function (/** @type {unknown[]} */ ...args) {
    if (before) guard(before)(this);
    const result = original.apply(this, args);
    if (after) guard(after)(result);
    return result;
  };
}
