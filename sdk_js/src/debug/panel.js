const PANEL = `box-sizing:border-box;max-height:45vh;overflow:auto;overflow-wrap:anywhere;
  padding:10px 12px;background:#15202b;color:#e8edf2;font:12px/1.5 ui-monospace,monospace;
  text-align:left;`;
const IN_CORNER =
  "position:fixed;right:8px;bottom:8px;z-index:2147483647;width:460px;border-radius:8px";
/** In pixels. A narrower window, or a lower one, has no corner to spare. */
const [ROOMY_WIDTH, ROOMY_HEIGHT] = [1000, 500];

/**
 * @param {string} tag
 * @param {string} style
 * @param {(Node | string)[]} children
 */
function element(tag, style, ...children) {
  const node = document.createElement(tag);
  node.style.cssText = style;
  node.append(...children);
  return node;
}

/** Lists problems, and then events with the newest first: in a corner, or above a small page. */
export function openPanel() {
  const title = element("summary", "cursor:pointer;font-weight:bold");
  const problems = element("ul", "margin:6px 0;padding-left:18px;color:#ffc078");
  const roomy = innerWidth >= ROOMY_WIDTH && innerHeight >= ROOMY_HEIGHT;
  // Above the page, a list that grew would move the fields under the worker's finger.
  const events = element("div", roomy ? "" : "height:15vh;overflow:auto");
  const details = element("details", PANEL + (roomy ? IN_CORNER : ""), title, problems, events);
  details.toggleAttribute("open", roomy);
  const host = element("aside", "");
  host.setAttribute("aria-label", "crowdtell debug");
  host.attachShadow({ mode: "open" }).append(details);
  document.documentElement.insertBefore(host, document.body);

  let shown = "";
  return {
    /** @param {string} heading @param {Iterable<string>} found */
    report(heading, found) {
      const lines = [...new Set(found)];
      if (shown === `${[heading, lines]}`) return;
      shown = `${[heading, lines]}`;
      title.textContent = `${heading}: ${lines.length || "no"} problem${lines.length === 1 ? "" : "s"}`;
      problems.replaceChildren(...lines.map((line) => element("li", "", line)));
    },
    /** @param {Recorded} event */
    log({ type, seq, t, task = "", ...fields }) {
      const details = JSON.stringify(fields).slice(1, -1);
      const line = element("div", "", `${(t / 1000).toFixed(2)} s `, element("b", "", type));
      line.append(` ${task} ${details}`);
      events.prepend(line);
    },
  };
}
