import { read, write } from "./storage.js";

// `crypto.randomUUID` is missing from pages served over plain HTTP.
const randomId = () => crypto.getRandomValues(new BigUint64Array(1))[0].toString(36);

/** @param {Options} options */
export const variantsOf = ({ variants }) => variants?.toLowerCase().match(/\w+/g) ?? ["hold"];

/**
 * The same worker always gets the same variant: FNV-1a, stirred because its low bits are weak.
 * @param {string[]} variants
 * @param {string} key
 */
function pick(variants, key) {
  let hash = 2166136261;
  for (let i = 0; i < key.length; i++) hash = Math.imul(hash ^ key.charCodeAt(i), 16777619);
  hash = Math.imul(hash ^ (hash >>> 15), 2246822507);
  return variants[(hash >>> 16) % variants.length];
}

/**
 * Describes this page load. Nothing is stored until `remember` is called.
 * @param {Options} options
 */
export function identify(options) {
  const key = `crowdtell:${options.project}`;
  const query = new URLSearchParams(location.search);
  /** @param {string} names */
  const param = (names) =>
    names
      .split(" ")
      .map((name) => query.get(name)?.trim())
      .find(Boolean);

  const given = options.worker || param("worker PROLIFIC_PID participantId workerId");
  const { browser = randomId(), latest = 0 } = read("localStorage", key) ?? {};
  // The URL's query is often gone after the first page, so the tab remembers who is working.
  let tab = read("sessionStorage", key);
  if (given && given !== tab?.worker) tab = null;
  const worker = `${given || tab?.worker || `anonymous-${browser}`}`;
  const who = {
    worker,
    signature: options.signature || param("ct_sig") || tab?.signature,
    batch: options.batch || param("STUDY_ID projectId") || tab?.batch,
    preview:
      query.has("ct_preview") ||
      param("assignmentId") === "ASSIGNMENT_ID_NOT_AVAILABLE" ||
      /^\$?\{/.test(worker) || // a platform's placeholder that was never filled in
      tab?.preview,
  };

  const wallClock = Date.now();
  const skew = Math.max(latest - wallClock, 0);
  /** @type {Page} */
  const page = {
    id: randomId(),
    origin: Math.round(wallClock - performance.now()),
    skew: skew || undefined,
    variant: pick(variantsOf(options), key + worker),
    ...who,
    preview: options.preview || who.preview,
  };

  /** Stores who is working, and a time that the next page load cannot be earlier than. */
  function remember() {
    write("sessionStorage", key, who);
    write("localStorage", key, {
      browser,
      latest: Math.floor(page.origin + skew + performance.now()),
    });
    // Without storage, every load would look like another browser.
    page.browser = read("localStorage", key)?.browser;
  }

  return { page, remember };
}
