import { now } from "./capture/log.js";
import { read, write } from "./storage.js";

// `crypto.randomUUID` is missing from pages served over plain HTTP.
const randomId = () => crypto.getRandomValues(new BigUint64Array(1))[0].toString(36);

/**
 * False for what a platform or template leaves where it had no value. As an id, that joins workers.
 * @param {string | null} [value]
 */
export const isFilled = (value) => value && !/^([{$[<%]\D*|undefined|null|None)$/.test(value);

/** @param {Options} options */
export const variantsOf = ({ variants }) => variants?.toLowerCase().match(/\w+/g) ?? ["hold"];

/**
 * The same worker always gets the same variant: a multiplicative hash, read from its high bits.
 * @param {string[]} variants
 * @param {string} key
 */
function pick(variants, key) {
  let hash = 0;
  for (const letter of key) hash = Math.imul(hash ^ letter.charCodeAt(0), 2246822507);
  return variants[(hash >>> 16) % variants.length];
}

/** Null where the address does not say. */
function previewInAddress() {
  // Anywhere in the query, as people also add the flag after a second `?`.
  const flag = /\bct_preview(=(false|0|no))?/i.exec(location.search);
  // On Mechanical Turk this is ASSIGNMENT_ID_NOT_AVAILABLE until the task is accepted.
  const assignment = /assignmentId=(\w+_NOT_)?/.exec(location.search);
  return flag ? !flag[1] : assignment && !!assignment[1];
}

/**
 * Describes this page load. Nothing is stored until `remember` is called.
 * @param {Options} options
 */
export function identify(options) {
  const key = `crowdtell:${options.project}`;
  const query = new URLSearchParams(location.search);
  /** @type {(option: string | undefined, names: string) => string | undefined} */
  const setting = (option, names) =>
    [option, ...names.split(" ").map((name) => query.get(name)?.trim())].find(isFilled);

  const given = setting(options.worker, "worker PROLIFIC_PID participantId workerId participant");
  const { browser = randomId(), latest = 0, previewer } = read("localStorage", key) ?? {};
  // The URL's query is often gone after the first page, so the tab remembers who is working.
  let tab = read("sessionStorage", key);
  if (given && given !== tab?.worker) tab = null;
  const worker = `${given || tab?.worker || `anonymous-${browser}`}`;
  const who = {
    worker,
    signature: setting(options.signature, "ct_sig") || tab?.signature,
    batch: setting(options.batch, "STUDY_ID projectId") || tab?.batch,
    preview: previewInAddress() ?? previewGoesOn(),
  };
  // The collector tells its own pages whether they are previews.
  const hosted = document.querySelector("[name=ct_task],[name=ct_step]")?.isConnected;

  /** Along the site's own links, into new tabs too, but not past a link that brings a worker. */
  function previewGoesOn() {
    const linked = document.referrer.startsWith(`${location.origin}/`);
    if (tab) return (linked || !given) && tab.preview;
    return linked && !!previewer && (!given || given === previewer);
  }

  const skew = Math.max(latest - Date.now(), 0);
  /** @type {Page} */
  const page = {
    id: randomId(),
    origin: Date.now() - now(),
    skew,
    variant: pick(variantsOf(options), key + worker),
    ...who,
    preview: options.preview || (!hosted && who.preview),
    hosted,
  };

  /** Stores who is working, and a time that the next page load cannot be earlier than. */
  function remember() {
    write("sessionStorage", key, who);
    write("localStorage", key, {
      browser,
      latest: page.origin + skew + now(),
      previewer: who.preview && worker,
    });
    // Without storage, every load would look like another browser.
    page.browser = read("localStorage", key)?.browser;
  }

  return { page, remember };
}
