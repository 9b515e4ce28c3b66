const PANEL = `position:fixed;right:8px;bottom:8px;z-index:2147483647;box-sizing:border-box;
  width:min(460px,100vw - 16px);max-height:45vh;overflow:auto;padding:10px 12px;border-radius:8px;
  background:#15202b;color:#e8edf2;font:12px/1.5 ui-monospace,monospace;text-align:left;
  overflow-wrap:anywhere`;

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

/** A corner of the page that lists problems, and then events with the newest first. */
export function openPanel() {
  const title = element("summary", "cursor:pointer;font-weight:bold");
  const problems = element("ul", "margin:6px 0;padding-left:18px;color:#ffc078");
  const events = element("div", "");
  const details = element("details", PANEL, title, problems, events);
  details.setAttribute("open", "");
  const host = element("aside", "");
  host.setAttribute("aria-label", "crowdtell debug");
  host.attachShadow({ mode: "open" }).append(details);
  document.documentElement.append(host);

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
