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
    try {
      const reply = await fetch(box.dataset.source ?? "");
      if (!reply.ok) throw new Error(reply.statusText);
      const { text, image } = await reply.json();
      box.replaceChildren();
      if (image) box.append(make("img", { src: image, alt: "The image to judge" }));
      if (text) box.append(make("p", { textContent: text, dir: "auto" }));
    } catch {
      asked = false;
      box.replaceChildren(make("p", { textContent: "It did not load. Please press again." }));
    }
  };

  form.addEventListener("crowdtell:reveal", load);
  // There is no button where the variant is "none", or the snippet was blocked.
  if (!form.querySelector("[data-ct-button]")) load();
}

/** @type {(tag: string, properties: object) => HTMLElement} */
const make = (tag, properties) => Object.assign(document.createElement(tag), properties);
