// Writes dist/ from src/. With --check, fails instead if dist/ is not what src/ would give.
import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { build } from "esbuild";
import { minify } from "terser";

const BUNDLES = {
  "crowdtell.js": "script",
  "crowdtell.mjs": "module",
  "crowdtell-debug.js": "debug",
  "crowdtell-field.js": "field",
  "crowdtell-jspsych.js": "jspsych-script",
  "crowdtell-jspsych.mjs": "jspsych",
};

// Properties that only our own modules see, which can therefore have short names.
const PRIVATE =
  /^(bodies|adopt|takeDropped|sendNow|send|contents|element|listeners|seenAt|submitted|choices|remember|inputMode|owner|showing|latched|added)$/;

/** Terser goes over esbuild's output again, since every task page loads the script. */
async function bundle(entry, module) {
  const { outputFiles } = await build({
    entryPoints: [join(import.meta.dirname, "src", "entries", `${entry}.js`)],
    format: module ? "esm" : "iife",
    target: "es2022",
    bundle: true,
    tsconfigRaw: {},
    minifySyntax: true,
    mangleProps: PRIVATE,
    define: { DEBUG: `${entry === "debug"}` },
    // This one is pasted into Qualtrics and the like, which take a dollar and a brace for piped text.
    supported: { "template-literal": entry !== "field" },
    write: false,
  });
  const { code } = await minify(outputFiles[0].text, {
    module,
    ecma: 2020,
    format: { ascii_only: true, wrap_func_args: false },
    compress: {
      passes: 3,
      hoist_funs: true,
      pure_getters: true,
      unsafe: true,
      unsafe_comps: true,
      unsafe_arrows: true,
    },
  });
  return `${code}\n`;
}

for (const [name, entry] of Object.entries(BUNDLES)) {
  const path = join(import.meta.dirname, "dist", name);
  const code = await bundle(entry, name.endsWith(".mjs"));
  if (!process.argv.includes("--check")) {
    await writeFile(path, code);
  } else if (code !== (await readFile(path, "utf8"))) {
    console.error(`sdk_js/dist/${name} is stale: run "npm run build"`);
    process.exitCode = 1;
  }
}
