import { leave, setAway, turnToFirstInView } from "../capture/attention.js";
import { markNow, outlet } from "../capture/log.js";
import { listen } from "../guard.js";
import { conceal, letGo } from "./reveal.js";

/** Follows the worker out of the page and back. */
export function watchPresence() {
  listen(window, "blur", ({ target }) => {
    if (target !== window) return;
    letGo();
    // Focus that moves into a frame of the page has not left it.
    setAway(!document.activeElement?.matches("iframe"));
  });
  listen(window, "focus", ({ target }) => target === window && setAway(false));
  listen(window, "pointerdown keydown", () => setAway(false));

  // Phones fire no event at unload, so becoming hidden is the last sure chance to send.
  listen(window, "visibilitychange pagehide pageshow", ({ type, persisted }) => {
    const gone = type === "pagehide" || document.hidden;
    if (type === "pageshow" && !persisted) return;
    if (gone) conceal();
    if (type === "pagehide") leave();
    setAway(gone);
    if (gone) return outlet?.sendNow();
    markNow();
    turnToFirstInView();
  });
}
