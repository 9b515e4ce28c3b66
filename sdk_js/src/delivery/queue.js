import { guard } from "../guard.js";
import { shed } from "./shed.js";

/** In characters: a fifth of what browsers give an origin, so that the host page keeps the rest. */
const MAX_SIZE = 1e6;

/**
 * Batches not yet acknowledged, as request bodies, in memory and in `localStorage`.
 * Each has a key of its own, so tabs never overwrite one another.
 * @param {string} prefix
 * @param {Page} page
 */
export function openQueue(prefix, page) {
  /** @type {Map<string, string>} */
  const bodies = new Map();
  /** @type {Set<string>} */
  const alreadyShed = new Set();
  const path = `:${location.pathname}`;
  let size = 0;
  let dropped = 0;

  /** @type {(key: string, body: string) => void} */
  const put = (key, body) => {
    size += body.length - (bodies.get(key)?.length ?? 0);
    bodies.set(key, body);
    guard(() => {
      localStorage[key] = body;
    })();
  };

  /** @param {string} key */
  function remove(key) {
    size -= bodies.get(key)?.length ?? 0;
    bodies.delete(key);
    alreadyShed.delete(key);
    guard(() => delete localStorage[key])();
  }

  /** Oldest first, and answers only when nothing else is left. */
  function makeRoom() {
    for (const [key, body] of bodies) {
      if (size <= MAX_SIZE) return;
      if (alreadyShed.has(key)) continue;
      alreadyShed.add(key);
      const batch = JSON.parse(body);
      put(key, JSON.stringify({ ...batch, events: shed(batch.events) }));
    }
    for (const [key, body] of bodies) {
      if (size <= MAX_SIZE) return;
      // What this page load loses shows as a gap in its sequence numbers.
      if (!key.includes(page.id))
        for (const { count = 1 } of JSON.parse(body).events) dropped += count;
      remove(key);
    }
  }

  return {
    bodies,
    remove,
    /** How many events of earlier page loads were dropped since the last call, if any. */
    takeDropped() {
      const count = dropped;
      dropped = 0;
      return count || undefined;
    },
    /** @param {Batch} batch */
    add(batch) {
      const { seq, t } = batch.events[batch.events.length - 1];
      const key = `${prefix}${batch.page.origin + t}:${batch.page.id}:${seq}${path}`;
      put(key, JSON.stringify(batch));
      makeRoom();
      return key;
    },
    /**
     * Takes on what earlier page loads and closed tabs left behind. That includes the batches of
     * any other key that this very page has had, since the key may have been wrong.
     */
    adopt: guard(() => {
      const keys = Object.keys(localStorage).sort();
      const prefixOf = (/** @type {string} */ key) => /^crowdtell:.*?:/.exec(key)?.[0];
      const prefixes = new Set([prefix, ...keys.filter((key) => key.endsWith(path)).map(prefixOf)]);
      for (const key of keys) {
        if (prefixOf(key) && prefixes.has(prefixOf(key))) put(key, localStorage[key]);
      }
    }),
  };
}
