/** @type {(selector: string, within?: ParentNode) => any[]} */
const all = (selector, within = document) => [...within.querySelectorAll(selector)];

/** @type {(tag: string, properties: object) => HTMLElement} */
const make = (tag, properties) => Object.assign(document.createElement(tag), properties);

/**
 * Fetches what is not in the page's source at its first reveal, and plays what is revealed.
 * @param {HTMLFormElement} form
 */
export function watchContent(form) {
  const hasButtons = Boolean(form.querySelector("[data-ct-button]"));
  for (const box of all("[data-ct-reveal]", form)) {
    const isRevealed = () => box.dataset.ctState === "revealed";
    const load = loader(box);
    let wasRevealed = false;
    const follow = async () => {
      if (wasRevealed === isRevealed()) return;
      wasRevealed = isRevealed();
      if (isRevealed()) await load();
      const audio = box.querySelector("audio");
      if (isRevealed())
        audio?.play().catch(() => {}); // its own controls still work
      else audio?.pause();
    };
    form.addEventListener("crowdtell:reveal", follow);
    form.addEventListener("crowdtell:conceal", follow);
    // There is no button where the variant is "none", or the snippet was blocked.
    if (!hasButtons) load();
  }
  form.addEventListener("play", pauseOthers, true);
}

/** @param {Event} event */
function pauseOthers({ target }) {
  for (const audio of all("audio")) if (audio !== target) audio.pause();
}

/** @param {HTMLElement} box */
function loader(box) {
  let asked = !box.dataset.source;
  return async () => {
    if (asked) return;
    asked = true;
    delete box.dataset.failed;
    try {
      const reply = await fetch(box.dataset.source ?? "");
      if (!reply.ok) throw new Error(reply.statusText);
      const { text, image, audio } = await reply.json();
      box.replaceChildren();
      if (image) box.append(make("img", { src: image, alt: "The image to judge" }));
      if (audio)
        box.append(make("audio", { src: audio, controls: true, ariaLabel: "The recording" }));
      if (text) box.append(make("p", { textContent: text, dir: "auto" }));
    } catch {
      asked = false;
      box.dataset.failed = "";
      box.replaceChildren(make("p", { textContent: "It did not load. Please press again." }));
    }
  };
}

/** What this browser knows of the content: "loaded", "failed", or nothing while it is on its way. */
export function contentState() {
  const states = all(".stage > div").flatMap((box) => [
    "failed" in box.dataset ? "failed" : box.firstElementChild ? "loaded" : "",
    ...all("img", box).map((image) =>
      !image.complete ? "" : image.naturalWidth ? "loaded" : "failed",
    ),
    ...all("audio", box).map((audio) =>
      audio.error ? "failed" : audio.readyState ? "loaded" : "",
    ),
  ]);
  if (states.includes("failed")) return "failed";
  return states.every(Boolean) ? "loaded" : "";
}
