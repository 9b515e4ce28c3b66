/**
 * The running script tag's `data-` attributes.
 * @returns {Options}
 */
export function scriptOptions() {
  // jQuery's `.html()` runs a bare copy of the tag, and leaves the tag itself in the page.
  const written = document.querySelector("script[src*=crowdtell][data-project]");
  const { src, dataset } = /** @type {HTMLScriptElement} */ (written ?? document.currentScript);
  /** @param {string} name */
  const isOn = (name) => name in dataset && dataset[name] !== "false";
  return {
    collector: src.replace(/[^/]*([?#].*)?$/, ""),
    ...dataset,
    preview: isOn("preview"),
    consent: isOn("consent"),
  };
}
