import { toCollector } from "../delivery/collector.js";
import { start as startWith } from "../start.js";

/** @type {typeof import("../../types/index.js").start} */
export const start = (options) => startWith(options, toCollector);
