/**
 * Fetches content that is not in the page's source, at the first press of the button.
 * @param {HTMLFormElement} form
 */
export function loadOnPress(form) {
  /** @type {HTMLElement?} */
  const box = form.querySelector("[data-source]");
  if (!box) return;
  let asked = false;

  const load = async () => {
    if (asked) return;
    asked = true;
    delete box.dataset.failed;
    try {
      const reply = await fetch(box.dataset.source ?? "");
      if (!reply.ok) throw new Error(reply.statusText);
      const { text, image } = await reply.json();
      box.replaceChildren();
      if (image) box.append(make("img", { src: image, alt: "The image to judge" }));
      if (text) box.append(make("p", { textContent: text, dir: "auto" }));
    } catch {
      asked = false;
      box.dataset.failed = "";
      box.replaceChildren(make("p", { textContent: "It did not load. Please press again." }));
    }
  };

  form.addEventListener("crowdtell:reveal", load);
  // There is no button where the variant is "none", or the snippet was blocked.
  if (!form.querySelector("[data-ct-button]")) load();
}

/** What this browser knows of the content: "loaded", "failed", or nothing while it is on its way. */
export function contentState() {
  const box = /** @type {HTMLElement} */ (document.querySelector("[data-ct-reveal]"));
  const image = box.querySelector("img");
  if ("failed" in box.dataset || (image?.complete && !image.naturalWidth)) return "failed";
  return box.firstElementChild && (!image || image.complete) ? "loaded" : "";
}

/** @type {(tag: string, properties: object) => HTMLElement} */
const make = (tag, properties) => Object.assign(document.createElement(tag), properties);
