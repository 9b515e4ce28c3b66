// Clicks go through it, so that it never keeps anyone from the page beneath.
const STYLE = "position:fixed;top:0;right:0;z-index:99999;pointer-events:none";

/** @param {Options} options */
export function markPreview({ previewText = "Preview: not counted" }) {
  const mark = document.createElement("mark"); // black on yellow, with no style of ours
  mark.textContent = previewText;
  mark.style.cssText = STYLE;
  // Outside the body, which many pages replace.
  if (previewText) document.documentElement.append(mark);
}
