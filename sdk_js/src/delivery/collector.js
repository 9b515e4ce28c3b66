import { guard, listen } from "../guard.js";
import { openQueue } from "./queue.js";

const BATCH_EVENTS = 50;
const MAX_REQUESTS = 4;
/** In bytes. Requests that outlive the page share 64 KiB, and one past that never starts. */
const MAX_KEEPALIVE = 60000;

/**
 * Sends events to the collector until it acknowledges them.
 * @type {OpenOutlet}
 */
export function toCollector({ project: given, collector = "" }, page) {
  // With no key the collector would refuse for good. As an unknown one, the events wait.
  const project = given || "missing";
  const url = collector.replace(/\/?$/, "/events");
  const prefix = `crowdtell:${project}:`;
  const queue = openQueue(prefix, page);
  /** @type {Set<string>} */
  const inFlight = new Set();
  /** @type {Set<(delivered: boolean) => void>} */
  const waiting = new Set();
  /** @type {Recorded[]} The batch that is still growing. */
  let events = [];
  /** Its key in the queue. */
  let draft = "";
  let due = false;
  let keptAlive = 0;
  let saveTimer = 0;
  let retryTimer = 0;
  let failures = 0;

  /** Runs just after the handler that recorded, so that storage never slows the worker's input. */
  function save() {
    clearTimeout(saveTimer);
    saveTimer = 0;
    const previous = draft;
    due ||= events.length >= BATCH_EVENTS;
    for (let from = 0; from < events.length; from += BATCH_EVENTS) {
      draft = queue.add({ v: 1, project, page, events: events.slice(from, from + BATCH_EVENTS) });
    }
    if (previous !== draft) queue.remove(previous);
    if (!due) return;
    due = false;
    events = [];
    draft = "";
    setTimeout(drain);
  }

  function saveSoon() {
    saveTimer ||= setTimeout(guard(save));
  }

  function drain() {
    for (const [key, body] of queue.bodies) {
      if (inFlight.size >= MAX_REQUESTS) break;
      if (key !== draft && !inFlight.has(key)) post(key, body);
    }
    if (inFlight.size) return;
    for (const resolve of waiting) resolve(true);
    waiting.clear();
  }

  /** @type {(key: string, body: string) => Promise<void>} */
  const post = async (key, body) => {
    inFlight.add(key);
    // The collector compares `sent` with its own clock, to correct a wrong one.
    const text = `{"sent":${Date.now() + page.skew},${body.slice(1)}`;
    const size = new Blob([text]).size;
    const keepalive = keptAlive + size < MAX_KEEPALIVE;
    if (keepalive) keptAlive += size;
    let status = 0;
    try {
      // A string goes as text/plain, which needs no preflight; one would be lost at unload.
      ({ status } = await fetch(url, {
        method: "POST",
        body: text,
        keepalive,
        credentials: "omit",
        referrerPolicy: "origin",
        signal: AbortSignal.timeout?.(30000),
      }));
    } catch {
      // Leaving the page fails the promise but not the request, which `pagehide` must not repeat.
      await new Promise((resolve) => setTimeout(resolve, 100));
    }
    inFlight.delete(key);
    if (keepalive) keptAlive -= size;
    // A batch that waited under a key which the collector does not know now takes this page's.
    const hadWrongKey = status === 404 && !key.startsWith(prefix);
    // Not 404: an unknown key is a slip in the page, or a collector on the wrong database.
    if (hadWrongKey || [200, 400, 403, 413].includes(status)) {
      failures = 0;
      queue.remove(key);
      if (hadWrongKey) queue.add({ ...JSON.parse(body), project });
      drain();
    } else if (!retryTimer) {
      const backoff = Math.min(500 * 2 ** failures++, 30000);
      retryTimer = setTimeout(retry, backoff * (0.5 + Math.random()));
    }
  };

  function retry() {
    retryTimer = 0;
    drain();
  }

  function sendNow() {
    due = true;
    save();
    drain();
  }

  function resume() {
    queue.adopt();
    drain();
  }

  listen(window, "online", resume);
  resume();

  return {
    add(event) {
      if (event.type === "submit") event.dropped = queue.takeDropped();
      events.push(event);
      saveSoon();
    },
    send() {
      due = true;
      saveSoon();
    },
    sendNow,
    flush: (milliseconds = 5000) =>
      new Promise((resolve) => {
        waiting.add(resolve);
        setTimeout(resolve, milliseconds, false);
        // The worker is waiting, so any backoff starts afresh.
        clearTimeout(retryTimer);
        retryTimer = failures = 0;
        guard(sendNow)();
      }),
  };
}
