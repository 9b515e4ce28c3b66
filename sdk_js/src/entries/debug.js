// Stands in for crowdtell.js while a page is being set up. Its answers count as previews.
import { openPanel } from "../debug/panel.js";
import { findProblems, probeCollector } from "../debug/problems.js";
import { toCollector } from "../delivery/collector.js";
import { toField } from "../delivery/field.js";
import { errorWatchers, guard } from "../guard.js";
import { scriptOptions } from "../script-options.js";
import { start } from "../start.js";

guard(() => {
  const options = { ...scriptOptions(), preview: true, previewText: "" };
  const panel = openPanel();
  if (window.crowdtell?.flush) {
    return panel.report("crowdtell", ["Load crowdtell-debug.js in place of the other script."]);
  }
  /** @type {Set<string>} */
  const faults = new Set();
  /** @type {Page | undefined} */
  let page;
  errorWatchers.add((error) => {
    // Storage may be blocked or full, which has a line of its own.
    if (!/Security|Quota/.test(`${error}`)) faults.add(`${error}`);
  });

  start(options, (_, opened) => {
    page = opened;
    const outlet = (options.field ? toField : toCollector)(options, page);
    if (!options.field) probeCollector(options, page).then((fault) => fault && faults.add(fault));
    return {
      ...outlet,
      add(event) {
        outlet.add(event);
        // Later, since the page's handling of a submit changes what is recorded of it.
        setTimeout(() => panel.log(event));
      },
    };
  });

  const update = guard(() => {
    const who = page ? ` of ${page.worker} (${page.variant})` : "";
    panel.report(`crowdtell preview${who}`, [...faults, ...findProblems(options, page)]);
  });
  update();
  setInterval(update, 500);
})();
