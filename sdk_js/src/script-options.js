/**
 * The running script tag's `data-` attributes.
 * @returns {Options}
 */
export function scriptOptions() {
  const { src, dataset } = /** @type {HTMLScriptElement} */ (document.currentScript);
  /** @param {string} name */
  const isOn = (name) => name in dataset && dataset[name] !== "false";
  return {
    collector: src.replace(/[^/]*([?#].*)?$/, ""),
    ...dataset,
    preview: isOn("preview"),
    consent: isOn("consent"),
  };
}
