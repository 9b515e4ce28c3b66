import { toCollector } from "../delivery/collector.js";
import { guard } from "../guard.js";
import { scriptOptions } from "../script-options.js";
import { start } from "../start.js";

guard(() => start(scriptOptions(), toCollector))();
