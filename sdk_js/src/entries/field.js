import { toField } from "../delivery/field.js";
import { guard } from "../guard.js";
import { scriptOptions } from "../script-options.js";
import { start } from "../start.js";

guard(() => {
  /** @type {ReturnType<typeof toField> | undefined} */
  let outlet;
  const api = start({ project: "field", ...scriptOptions() }, (options, page) => {
    outlet = toField(options, page);
    return outlet;
  });
  api.field ??= () => guard(() => outlet?.take())() ?? "";
})();
